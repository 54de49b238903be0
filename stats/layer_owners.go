package stats

import "slices"

// firstAppUID is the lowest uid that Android gives to an app.
const firstAppUID = 10_000

// owners finds the app behind a surface that names none, by its uid.
type owners struct {
	packages map[int]string
	waiting  []*surface // those whose uid has no package yet
}

// meet takes a surface whose uid has just become known.
func (o *owners) meet(s *surface) {
	switch {
	case s.uid < firstAppUID:
	case s.namesOwner():
		o.learn(Owner{s.uid, s.pkg})
	case s.ownerless() && !o.adopt(s):
		o.waiting = append(o.waiting, s)
	}
}

func (o *owners) learn(owner Owner) {
	if o.packages[owner.UID] != "" || len(o.packages) >= MaxLayers {
		return
	}
	if o.packages == nil {
		o.packages = map[int]string{}
	}
	o.packages[owner.UID] = owner.Package
	o.waiting = slices.DeleteFunc(o.waiting, o.adopt)
}

func (o *owners) adopt(s *surface) bool {
	s.pkg = o.packages[s.uid]
	if s.pkg != "" {
		s.classify()
	}
	return s.pkg != ""
}

// unknown lists the uids that the phone could be asked about: those of surfaces that draw like a game.
func (o *owners) unknown() (uids []int) {
	for _, s := range o.waiting {
		if s.everFrames >= minGameFrames && !slices.Contains(uids, s.uid) {
			uids = append(uids, s.uid)
		}
	}
	return uids
}
