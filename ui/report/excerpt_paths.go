package report

import (
	"path/filepath"
	"slices"

	"frametop/stats/cause"
)

// TracesFrom says which folder the names of a run's excerpts are relative to. Without it, In leaves them as they are.
func (r Report) TracesFrom(dir string) Report {
	r.tracesFrom = dir
	return r
}

// In is the report for a file in a folder: the names of the excerpts and the links to runs lead from there.
func (r Report) In(dir string) Report {
	if r.page != nil {
		r.page = new(r.page.In(dir))
	}
	if linked := r.linked; linked != nil {
		links := r.pages.from(dir)
		r.document = func() document { return linked(links) }
	}
	if r.tracesFrom == "" {
		return r
	}
	moved := func(h cause.Hitch) cause.Hitch {
		if h.Trace != nil {
			h.Trace = new(Rebase(*h.Trace, r.tracesFrom, dir))
		}
		return h
	}
	run := *r.run
	s := &run.Summary
	s.Hitches = slices.Clone(s.Hitches)
	for i, h := range s.Hitches {
		s.Hitches[i] = moved(h)
	}
	s.Segments = slices.Clone(s.Segments)
	for i := range s.Segments {
		if worst := s.Segments[i].WorstHitch; worst != nil {
			s.Segments[i].WorstHitch = new(moved(*worst))
		}
	}
	r.tracesFrom = dir
	return r.withRun(&run)
}

// Rebase turns a name that is relative to one folder into one that is relative to another, with slashes.
// It is absolute if no such name exists, as from one drive of Windows to another.
func Rebase(name, from, to string) string {
	path := filepath.FromSlash(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(from, path)
	}
	file, errFile := filepath.Abs(path)
	folder, errFolder := filepath.Abs(to)
	if errFile != nil || errFolder != nil {
		return filepath.ToSlash(path)
	}
	relative, err := filepath.Rel(folder, file)
	if err != nil {
		return filepath.ToSlash(file)
	}
	return filepath.ToSlash(relative)
}
