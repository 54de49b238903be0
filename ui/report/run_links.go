package report

import "io"

// RunPages maps the name of a run to the path of its own page, if it has one.
type RunPages map[string]string

// runLinks maps the name of a run to a link that leads to its page.
type runLinks map[string]string

// WithPages lets a report on many runs link to their pages, once In has said where it is written.
func (r Report) WithPages(pages RunPages) Report {
	r.pages = pages
	return r
}

// from gives the links for a file in a folder.
func (pages RunPages) from(dir string) runLinks {
	links := runLinks{}
	for name, path := range pages {
		links[name] = linkToFile(Rebase(path, ".", dir))
	}
	return links
}

// linkingReportOn is reportOn for a document that links to its runs.
func linkingReportOn[T any](data *T, compose func(*T, runLinks) document, csv func(io.Writer, *T) error) Report {
	r := reportOn(data, func(data *T) document { return compose(data, nil) }, csv)
	r.linked = func(links runLinks) document { return compose(data, links) }
	return r
}
