package layer

import (
	"maps"
	"slices"

	"frametop/stats/coll"
	"frametop/stats/sample"
)

// firstAppUID is the lowest uid that Android gives to an app.
const firstAppUID = 10_000

// owners finds the app behind a surface that names none, by its uid.
type owners struct {
	packages map[int]string
	waiting  []*surface // those whose uid has no package yet
}

// add takes a new surface. One that names its app shows whose its uid is, and one that does not may get its app from that.
func (o *owners) add(s *surface) {
	if s.uid < firstAppUID {
		return
	}
	switch {
	case s.NamesOwner():
		o.learn(sample.Owner{UID: s.uid, Package: s.Package})
	case s.Ownerless():
		if named := o.fillInPackage(s); !named {
			o.waiting = append(o.waiting, s)
		}
	}
}

func (o *owners) learn(owner sample.Owner) {
	if o.packages[owner.UID] != "" || len(o.packages) >= sample.MaxLayers {
		return
	}
	if o.packages == nil {
		o.packages = map[int]string{}
	}
	o.packages[owner.UID] = owner.Package
	o.waiting = slices.DeleteFunc(o.waiting, o.fillInPackage)
}

// fillInPackage gives a surface the package of its uid, and reports whether that is known.
func (o *owners) fillInPackage(s *surface) bool {
	s.Package = o.packages[s.uid]
	if s.Package != "" {
		s.Classify()
	}
	return s.Package != ""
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

func (o owners) clone(copyOf func(*surface) *surface) owners {
	return owners{packages: maps.Clone(o.packages), waiting: coll.Map(o.waiting, copyOf)}
}
