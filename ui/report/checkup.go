package report

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"frametop/device/doctor"
	"frametop/stats/maybe"
	"frametop/stats/words"
	"frametop/ui/plain"
)

// OfCheckup is what frametop doctor prints.
func OfCheckup(c *doctor.Checkup) Report {
	return reportOn(c, checkupDocument, func(io.Writer, *doctor.Checkup) error { return errors.New("a checkup has no CSV form") })
}

func checkupDocument(c *doctor.Checkup) document {
	s := &c.Summary
	offers := table{wraps: true}
	for _, o := range c.Offers {
		var answer string
		switch {
		case o.Works == nil:
			answer = "not known"
		case *o.Works:
			answer = "yes"
		default:
			answer = "no"
		}
		offers.add(o.What, strings.TrimSuffix(answer+": "+o.Detail, ": "))
	}
	readings := section{title: "Readings", notes: NotMeasured(s)}
	for _, def := range s.SeriesDefs {
		if f := s.Series[def.Name]; f != nil {
			readings.table.add(def.Title, def.Format(f.Mean))
		}
	}
	reads := table{head: []string{"Read", "Times", "Usual ms", "Longest ms", "kB", "Fault"}, numeric: 1, wraps: true}
	for _, r := range c.Reads {
		reads.add(r.Name, fmt.Sprint(r.Times), fmt.Sprintf("%.1f", r.UsualMs), fmt.Sprintf("%.1f", r.LongestMs),
			fmt.Sprintf("%.1f", float64(r.Bytes)/1000), maybe.Value(r.Fault))
	}
	return document{title: plain.Join("frametop doctor", simulated(s)), sections: []section{
		checkupResult(c), {title: "Run", table: facts(s)}, {title: "What this phone offers", table: offers}, readings,
		{title: "What each read took, there and back", table: reads.withoutEmptyColumn(5)},
	}}
}

func checkupResult(c *doctor.Checkup) section {
	const slowMs = 250 // half of the time between polls
	s := &c.Summary
	out := section{title: "Result", sentences: slices.Concat(missingSentence(s), warnings(s))}
	switch {
	case s.Timestats == nil && s.Exact == nil:
		out.lead = "No frames were counted. Unlock the phone, start the game, and try again."
	case c.Agree == nil:
		out.lead = "Only one of the two frame sources works here, so nothing checks it."
	case *c.Agree:
		out.lead = fmt.Sprintf("The two frame sources agree, over %s.", words.Plural(s.Exact.Frames, "frame"))
	default:
		out.lead = "The two frame sources do not agree. If the game was drawing all the while, please report it, with --save."
	}
	for _, r := range c.Reads {
		if r.UsualMs > slowMs && (r.Name == "timestats" || r.Name == "latency") {
			advice := fmt.Sprintf("The %s read is slow, so timestamps may be missed. Use a cable, or --histograms-only.", r.Name)
			out.sentences = append(out.sentences, advice)
		}
	}
	return out
}
