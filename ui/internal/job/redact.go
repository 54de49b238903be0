package job

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"frametop/stats/engine"
	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// otherApp stands for the name of an app that the summary does not give.
const otherApp = "other.app"

// dottedName matches a package, and anything else that is written like one.
var dottedName = regexp.MustCompile(`[A-Za-z]\w*(?:\.[A-Za-z_]\w*)+`)

// redactor takes out of a run's samples what its summary does not tell of other apps. People hand both files on.
// What is left gives the same summary.
type redactor struct {
	summary *summary.Summary
	text    []byte          // the summary as JSON
	named   map[string]bool // the dotted names in that text
	listed  map[string]bool // the surfaces of the layers that it lists

	dropped    map[string]bool            // the other surfaces, as far as they have come up
	hiddenApps map[string]bool            // the apps that have come up, and that the summary does not name
	threads    map[string]bool            // whether the summary needs a thread's name, for those that have come up
	activities map[sample.Activity]string // the stand-in for each that is hidden
	last       time.Duration
}

func newRedactor(whole *result.Summarized, surfacesOf func(layer string) []string) (*redactor, error) {
	text, err := json.Marshal(&whole.Summary)
	if err != nil {
		return nil, err
	}
	r := &redactor{
		summary:    &whole.Summary,
		text:       text,
		named:      map[string]bool{},
		listed:     map[string]bool{},
		dropped:    map[string]bool{},
		hiddenApps: map[string]bool{},
		threads:    map[string]bool{},
		activities: map[sample.Activity]string{},
	}
	for _, name := range dottedName.FindAll(text, -1) {
		r.named[string(name)] = true
	}
	for _, layer := range whole.Summary.Layers {
		for _, surface := range surfacesOf(layer.Name) {
			r.listed[surface] = true
		}
	}
	for _, layer := range whole.Layers {
		r.hides(maybe.Value(layer.Package))
	}
	return r, nil
}

// hides reports whether an app must go unnamed, and remembers that for the texts that may name it.
func (r *redactor) hides(pkg string) bool {
	if pkg == "" || r.named[pkg] {
		return false
	}
	r.hiddenApps[pkg] = true
	return true
}

func (r *redactor) redact(s *sample.Sample) {
	r.last = max(r.last, s.At)
	s.Owners = slices.DeleteFunc(s.Owners, func(o sample.Owner) bool { return r.hides(o.Package) })
	r.dropLayers(s)
	if s.App != nil && r.hides(s.App.Package) {
		s.App = nil
	}
	if s.Render != nil && r.hides(s.Render.Package) {
		s.Render = nil
	}
	if s.Load != nil && s.Load.Package != maybe.Value(r.summary.Layer.Package) {
		r.redactThreads(s.Load)
	}
	r.redactEvents(s)
	for i := range s.Deaths {
		death := &s.Deaths[i]
		if !slices.ContainsFunc(r.summary.Exits, func(e summary.Exit) bool { return slices.Equal(e.Backtrace, death.Backtrace) }) {
			death.Backtrace = nil
		}
	}
	for i := range s.Works {
		s.Works[i].Name = r.withoutOthers(s.Works[i].Name)
	}
	for _, reading := range s.Series {
		for i := range reading.Absent {
			reading.Absent[i].Reason = r.withoutOthers(reading.Absent[i].Reason)
		}
	}
}

func (r *redactor) dropLayers(s *sample.Sample) {
	s.Presents = slices.DeleteFunc(s.Presents, func(p sample.Presents) bool { return !r.listed[p.Surface] })
	if s.Poll == nil {
		return
	}
	for i := range s.Poll.Layers {
		c := &s.Poll.Layers[i]
		if r.listed[c.Surface] || r.dropped[c.Surface] {
			continue
		}
		r.dropped[c.Surface] = true
		// A listed surface that names no app may have got its app from this one.
		if id := sample.Identify(c.Surface); !r.hides(id.Package) && id.NamesOwner() && c.UID != 0 {
			s.Owners = append(s.Owners, sample.Owner{UID: c.UID, Package: id.Package})
		}
	}
	s.Poll.Layers = slices.DeleteFunc(s.Poll.Layers, func(c sample.Counts) bool { return !r.listed[c.Surface] })
}

// redactThreads is for the threads of another app, which was followed before the game.
func (r *redactor) redactThreads(load *sample.Load) {
	if r.hides(load.Package) {
		load.Package = otherApp
	}
	for i := range load.Threads {
		load.Threads[i].Name = r.threadName(load.Threads[i].Name)
	}
	if w := load.Watched; w != nil {
		w.Main.Name = r.threadName(w.Main.Name)
		w.Render.Name = r.threadName(w.Render.Name)
	}
}

// threadName keeps a name that the summary gives, or that has a role in finding causes. Any app may have one of those.
func (r *redactor) threadName(name string) string {
	needed, known := r.threads[name]
	if !known {
		quoted, _ := json.Marshal(name) // a string cannot fail
		needed = engine.HintOf(name) != engine.Hint{} || bytes.Contains(r.text, bytes.Trim(quoted, `"`))
		r.threads[name] = needed
	}
	if !needed {
		return ""
	}
	return name
}

func (r *redactor) redactEvents(s *sample.Sample) {
	// A warning that a reset has dropped may be about any layer.
	s.Events = slices.DeleteFunc(s.Events, func(e sample.Event) bool {
		isSame := func(w summary.Warning) bool { return w.Text == e.Text }
		return e.Kind == sample.EventWarning && !slices.ContainsFunc(r.summary.Warnings, isSame)
	})
	for i := range s.Events {
		e := &s.Events[i]
		if e.Kind == sample.EventFollow && !r.listed[e.Text] {
			e.Text = ""
		}
		if e.Kind == sample.EventFront || e.Kind == sample.EventBeside {
			e.Text = r.activity(sample.Activity(e.Text))
			continue
		}
		if e.Kind != sample.EventNote { // the summary has a note just as the user wrote it
			e.Text = r.withoutOthers(e.Text)
		}
	}
}

// activity gives each activity of a hidden app a name of its own, since a change from one to another matters.
func (r *redactor) activity(a sample.Activity) string {
	if !r.hides(a.Package()) {
		return string(a)
	}
	if r.activities[a] == "" {
		r.activities[a] = fmt.Sprintf("%s/.Activity%d", otherApp, len(r.activities)+1)
	}
	return r.activities[a]
}

// withoutOthers replaces the hidden apps in a text, and the classes that are named after them.
func (r *redactor) withoutOthers(text string) string {
	return dottedName.ReplaceAllStringFunc(text, func(name string) string {
		if r.named[name] {
			return name
		}
		for pkg := range r.hiddenApps {
			if name == pkg || strings.HasPrefix(name, pkg+".") {
				return otherApp
			}
		}
		return name
	})
}

// outcome is the last sample. It states the choice of layer, which may have gone otherwise without the layers that were dropped.
func (r *redactor) outcome() sample.Sample {
	chosen := sample.Event{Kind: sample.EventChosen, Text: maybe.Value(r.summary.Layer.Name)}
	handover := r.summary.Handover
	if handover == nil {
		return sample.Sample{At: r.last, Events: []sample.Event{chosen}}
	}
	chosen.Since = units.FromSeconds(handover.AtS)
	return sample.Sample{At: r.last, Events: []sample.Event{chosen, {Kind: sample.EventHandover, Text: handover.From}}}
}
