package adb

import (
	"strings"
	"testing"
)

func TestAFloodedStreamKeepsItsVitalLines(t *testing.T) {
	var s stream
	s.backlog.Vital = func(line string) bool { return line != "shader" }
	s.collect(strings.NewReader(strings.Repeat("shader\n", 25_000) + "anr\n"))
	if lines, _ := s.Lines(); len(lines) != 10_001 || lines[10_000] != "anr" {
		t.Errorf("%d lines", len(lines))
	}
}

func TestAStreamEndsBeforeItDropsAVitalLine(t *testing.T) {
	var s stream
	s.collect(strings.NewReader(strings.Repeat(strings.Repeat("x", 1023)+"\n", 40<<10)))
	if lines, ended := s.Lines(); len(lines) != 32<<10 || !ended {
		t.Errorf("%d lines, ended: %v", len(lines), ended)
	}
}
