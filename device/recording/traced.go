package recording

import (
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/engine"
	"frametop/stats/sample"
	"frametop/stats/stack"
)

// excerpt is what the flight recorder found in one of its traces.
type excerpt struct {
	File    string   `json:"file,omitempty"`
	FromUs  int64    `json:"from"`
	ToUs    int64    `json:"to"`
	Removed []string `json:"removed,omitempty"`
	// Calls are appended to the list that every stack indexes.
	Calls   []string      `json:"calls,omitempty"`
	Hitches []tracedHitch `json:"hitches,omitempty"`
}

// tracedHitch is a cause.Finding, as far as a trace fills that in.
type tracedHitch struct {
	EndUs    int64              `json:"end"`
	LengthUs int64              `json:"us"`
	Cause    cause.Cause        `json:"cause"`
	Witness  string             `json:"witness"`
	Thread   string             `json:"thread,omitempty"`
	Other    string             `json:"other,omitempty"`
	TimeNs   int64              `json:"ns,omitempty"`
	Count    int                `json:"count,omitempty"`
	Work     engine.WorkKind    `json:"work,omitempty"`
	Threads  []cause.StateTimes `json:"threads,omitempty"`
	States   states             `json:"states,omitzero"`
	JankType string             `json:"jank,omitempty"`
	Stack    []int              `json:"stack,omitempty"`
	Lead     string             `json:"lead,omitempty"`
	Sampled  bool               `json:"sampled,omitempty"`
	Clusters []cluster          `json:"samples,omitempty"`
}

type states struct {
	Running time.Duration `json:"running"`
	Ready   time.Duration `json:"ready"`
	Asleep  time.Duration `json:"asleep"`
}

type cluster struct {
	Thread  string  `json:"thread"`
	Lead    int     `json:"lead"`
	Stack   []int   `json:"stack"`
	Samples int     `json:"n"`
	TotalMs float64 `json:"ms"`
}

func (e *excerpt) rename(nameOf func(string) string) {
	if e.File != "" {
		e.File = nameOf(e.File)
	}
	e.Removed = coll.Map(e.Removed, nameOf)
}

// callTable gives each name of a call a number, since the same few come in every stack.
type callTable map[string]int

// encode takes the findings of an excerpt, and is nil for those of any other trace.
func (table callTable) encode(t *sample.Traced) *excerpt {
	if t == nil || t.Excerpt == nil {
		return nil
	}
	e := t.Excerpt
	out := &excerpt{File: e.File, FromUs: e.SavedFrom.Microseconds(), ToUs: e.SavedTo.Microseconds(), Removed: e.Removed}
	index := func(call string) int {
		if _, known := table[call]; !known {
			table[call] = len(table)
			out.Calls = append(out.Calls, call)
		}
		return table[call]
	}
	for _, h := range t.Hitches {
		encoded := tracedHitch{
			EndUs: h.End.Microseconds(), Cause: h.Cause, Witness: h.Witness.Name(), Thread: h.Thread, Other: h.Other,
			TimeNs: int64(h.Time), Count: h.Count, Work: h.Work, Threads: h.Threads, JankType: h.JankType,
			States: states(h.States), LengthUs: h.Length.Microseconds(),
			Stack: coll.Map(h.Place.Stack, index), Lead: h.Place.Lead, Sampled: h.Place.Sampled,
		}
		for _, c := range h.Stacks {
			encoded.Clusters = append(encoded.Clusters,
				cluster{Thread: c.Thread, Lead: index(c.Lead), Stack: coll.Map(c.Stack, index), Samples: c.Samples, TotalMs: c.TotalMs})
		}
		out.Hitches = append(out.Hitches, encoded)
	}
	return out
}

// excerpt passes over a finding whose kind this release does not know.
func (d *decoder) excerpt(e *excerpt) *sample.Traced {
	d.calls = append(d.calls, e.Calls...)
	out := &sample.Traced{
		Excerpt: &sample.Excerpt{File: e.File, SavedFrom: d.time(e.FromUs, 0), SavedTo: d.time(e.ToUs, 0), Removed: e.Removed},
	}
	for _, h := range e.Hitches {
		witness, known := cause.WitnessNamed(h.Witness)
		if !known {
			continue
		}
		found := sample.TracedHitch{End: d.time(h.EndUs, 0), Length: d.time(h.LengthUs, 0), Finding: cause.Finding{
			Cause: h.Cause, Witness: witness, Thread: h.Thread, Other: h.Other,
			Time: time.Duration(h.TimeNs), Count: h.Count, Work: h.Work, Threads: h.Threads, JankType: h.JankType,
			Place: cause.Place{Stack: d.stack(h.Stack), Lead: h.Lead, Sampled: h.Sampled},
		}}
		found.States = cause.ThreadStates(h.States)
		for _, c := range h.Clusters {
			found.Stacks = append(found.Stacks,
				stack.Cluster{Thread: c.Thread, Lead: d.call(c.Lead), Stack: d.stack(c.Stack), Samples: c.Samples, TotalMs: c.TotalMs})
		}
		out.Hitches = append(out.Hitches, found)
	}
	return out
}

func (d *decoder) stack(indexes []int) (calls []string) {
	for _, i := range indexes {
		calls = append(calls, d.call(i))
	}
	return calls
}

func (d *decoder) call(index int) string {
	if index < 0 || index >= len(d.calls) {
		d.fail("it names a call that it has not listed")
		return ""
	}
	return d.calls[index]
}
