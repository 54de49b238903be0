package series

import (
	"fmt"
	"time"
)

// Key names one line of values. An instance is a core or a cluster; the series as a whole has none.
type Key struct {
	Name     Name
	Instance string
}

// Point is one value.
type Point struct {
	Key
	Value float64
}

// Absence says why a series has no value.
type Absence struct {
	Name   Name
	Reason string
}

// Reading is what one probe learned at one moment.
type Reading struct {
	At     time.Duration // since the start of the run
	Over   time.Duration // how far back its rates reach, where that is further than usual
	Points []Point
	Absent []Absence
}

// Add adds a value of the series as a whole.
func (r *Reading) Add(name Name, v float64) { r.AddOf(name, "", v) }

// AddOf adds an instance's value, rounded. One that cannot be true is left out, with that as the reason.
func (r *Reading) AddOf(name Name, instance string, v float64) {
	def, _ := Lookup(name)
	rounded := def.Round(v)
	switch {
	case def.Allows(rounded):
		r.Points = append(r.Points, Point{Key: Key{Name: name, Instance: instance}, Value: rounded})
	case instance == "":
		r.Lack(fmt.Sprintf("the phone gave %.4g, which cannot be true", v), name)
	}
}

// AddOr adds a value, or the reason why there is none.
func AddOr[T int | float64](r *Reading, name Name, v *T, reason string) {
	if v == nil {
		r.Lack(reason, name)
		return
	}
	r.Add(name, float64(*v))
}

// Lack says why some series have no value.
func (r *Reading) Lack(reason string, names ...Name) {
	for _, name := range names {
		r.Absent = append(r.Absent, Absence{Name: name, Reason: reason})
	}
}

// Value returns the reading's value of a series as a whole, or nil.
func (r *Reading) Value(name Name) *float64 {
	for i := range r.Points {
		if p := &r.Points[i]; p.Key == (Key{Name: name}) {
			return &p.Value
		}
	}
	return nil
}
