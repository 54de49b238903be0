package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestDocsLinks(t *testing.T) {
	heading := regexp.MustCompile(`(?m)^#+ (.*)`)
	link := regexp.MustCompile(`[^\[]\]\(([^):#]*)(?:#([^)]*))?\)`)
	notInAnchor := regexp.MustCompile(`[^\w -]`)
	pages := pagesOfTheManual(t)
	for path, page := range pages {
		for _, l := range link.FindAllStringSubmatch(page, -1) {
			target, anchor := path, l[2]
			if l[1] != "" {
				target = filepath.ToSlash(filepath.Join(filepath.Dir(path), l[1]))
			}
			isAnchor := func(h []string) bool {
				return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == anchor
			}
			_, err := os.Stat(target)
			if err != nil || anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(pages[target], -1), isAnchor) {
				t.Errorf("%s has the dead link %s", path, l[0])
			}
		}
	}
}
