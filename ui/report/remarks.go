package report

import (
	"fmt"
	"slices"
	"strings"

	"frametop/stats/coll"
)

// remarks collects warnings, so that one that holds for several runs or phones is told once.
type remarks struct {
	texts  []string
	places map[string][]string // by text
}

// add notes a text about a run or a phone. With no place, it is about the whole report.
func (r *remarks) add(place, text string) {
	if r.places == nil {
		r.places = map[string][]string{}
	}
	if r.places[text] == nil {
		r.texts = append(r.texts, text)
	}
	if !slices.Contains(r.places[text], place) {
		r.places[text] = append(r.places[text], place)
	}
}

func (r *remarks) sentences() []string {
	const mostNamed = 3
	return coll.Map(r.texts, func(text string) string {
		places := r.places[text]
		where := strings.Join(places, ", ")
		switch {
		case where == "":
			return text
		case len(places) > mostNamed:
			where = fmt.Sprintf("%s and %d more", places[0], len(places)-1)
		}
		return where + ": " + text
	})
}
