package session_test

import (
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"frametop/device/source"
	"frametop/stats/sample"
)

// sharedWithRoom lists the maps that two values share, and the slices that they share with room to append to.
func sharedWithRoom(a, b reflect.Value, path string, seen map[uintptr]bool) (out []string) {
	switch a.Kind() {
	case reflect.Pointer:
		if !a.IsNil() && a.Pointer() != b.Pointer() && !seen[a.Pointer()] {
			seen[a.Pointer()] = true
			return sharedWithRoom(a.Elem(), b.Elem(), path, seen)
		}
	case reflect.Struct:
		for i := range a.NumField() {
			out = append(out, sharedWithRoom(a.Field(i), b.Field(i), path+"."+a.Type().Field(i).Name, seen)...)
		}
	case reflect.Map:
		if a.Len() > 0 && a.Pointer() == b.Pointer() && !strings.Contains(path, ".opts.") { // the options never change
			return []string{path}
		}
		for _, key := range a.MapKeys() {
			out = append(out, sharedWithRoom(a.MapIndex(key), b.MapIndex(key), path, seen)...)
		}
	case reflect.Slice:
		if a.Pointer() == b.Pointer() && b.Cap() > b.Len() {
			return []string{path}
		}
		for i := 0; i < b.Len() && a.Pointer() != b.Pointer(); i++ {
			out = append(out, sharedWithRoom(a.Index(i), b.Index(i), path, seen)...)
		}
	default:
	}
	return out
}

// A slice or a map that is added to any part of a session fails this until its type's clone takes care of it.
func TestCloneSharesNothingThatCanGrow(t *testing.T) {
	file, err := os.Open("../../testdata/v1/b027902/recording.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	p, err := source.Play(file, sample.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for at := range 9 {
		if err := p.AdvanceTo(time.Duration(at) * time.Second); err != nil {
			t.Fatal(err)
		}
		p.Add(sample.Sample{Deaths: []sample.Death{{At: time.Duration(at) * time.Second}}, Events: []sample.Event{{Kind: sample.EventGap}, sample.Warning("w"), {Kind: sample.EventFailure}}})
		p.Snapshot()
		if shared := sharedWithRoom(reflect.ValueOf(p.Session), reflect.ValueOf(p.Clone()), "", map[uintptr]bool{}); shared != nil {
			t.Fatalf("after %d s: %q", at, shared)
		}
	}
}
