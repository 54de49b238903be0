package layer

import (
	"maps"
	"slices"

	"frametop/stats/internal/coll"
	"frametop/stats/sample"
)

// firstAppUID is the lowest uid that Android gives to an app.
const firstAppUID = 10_000

// Owners finds the app behind a surface that names none, by its uid.
type Owners struct {
	packages map[int]string
	waiting  []*Surface // those whose uid has no package yet
}

// meet takes a surface whose uid has just become known.
func (o *Owners) meet(s *Surface) {
	switch {
	case s.uid < firstAppUID:
	case s.NamesOwner():
		o.Learn(sample.Owner{UID: s.uid, Package: s.Package})
	case s.Ownerless() && !o.adopt(s):
		o.waiting = append(o.waiting, s)
	}
}

func (o *Owners) Learn(owner sample.Owner) {
	if o.packages[owner.UID] != "" || len(o.packages) >= sample.MaxLayers {
		return
	}
	if o.packages == nil {
		o.packages = map[int]string{}
	}
	o.packages[owner.UID] = owner.Package
	o.waiting = slices.DeleteFunc(o.waiting, o.adopt)
}

func (o *Owners) adopt(s *Surface) bool {
	s.Package = o.packages[s.uid]
	if s.Package != "" {
		s.Classify()
	}
	return s.Package != ""
}

// unknown lists the uids that the phone could be asked about: those of surfaces that draw like a game.
func (o *Owners) unknown() (uids []int) {
	for _, s := range o.waiting {
		if s.everFrames >= minGameFrames && !slices.Contains(uids, s.uid) {
			uids = append(uids, s.uid)
		}
	}
	return uids
}

func (o Owners) clone(twinOf func(*Surface) *Surface) Owners {
	return Owners{maps.Clone(o.packages), coll.Map(o.waiting, twinOf)}
}
