package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"frametop/device/sim"
	"frametop/stats/cause"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/ui/cli"
)

// The files in testdata/v1 were written by a release, and are never regenerated.
func released(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata/v1", name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(data))
}

func output(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if code := cli.Run(t.Context(), args, cli.Env{Stdout: &stdout, Stderr: &stderr, Clock: &sim.Clock{}}); code != 0 {
		t.Fatalf("%q: exit code %d: %s", args, code, &stderr)
	}
	return stdout.String()
}

func TestReleasedCommandsAndFlagsRemain(t *testing.T) {
	for line := range strings.SplitSeq(released(t, "flags.txt")+"\n"+released(t, "b027902/flags.txt")+"\n"+released(t, "c9de891/flags.txt"), "\n") {
		command, flags, _ := strings.Cut(line, " -")
		help := output(t, append(strings.Fields(command)[1:], "--help")...)
		if want := "-" + strings.Replace(flags, " ", ", ", 1); !regexp.MustCompile(`(?m)^ +(-\w, )?` + want + `\s`).MatchString(help) {
			t.Errorf("%s has lost %s", command, want)
		}
	}
}

func TestReleasedCSVColumnsKeepTheirPlaces(t *testing.T) {
	commands := []string{
		"report testdata/v1/recording.jsonl", "report testdata/dumps/gfxinfo.txt",
		"compare testdata/v1/summary.json testdata/v1/recording.jsonl",
	}
	for i, want := range strings.Split(released(t, "columns.csv"), "\n") {
		head, _, _ := strings.Cut(output(t, strings.Fields(commands[i]+" --format csv")...), "\n")
		if !strings.HasPrefix(head+",", want+",") {
			t.Errorf("%s:\ngot  %s\nwant %s", commands[i], head, want)
		}
	}
}

// paths lists where a JSON value has members.
func paths(v any, at string, into map[string]bool) map[string]bool {
	into[at] = true
	switch v := v.(type) {
	case map[string]any:
		for key, member := range v {
			paths(member, at+"."+key, into)
		}
	case []any:
		for _, item := range v {
			paths(item, at+"[]", into)
		}
	}
	return into
}

func TestReleasedJSONFieldsRemain(t *testing.T) {
	const bench = "testdata/v1/b027902/bench"
	for file, line := range map[string]string{
		"comparison.json": "compare testdata/v1/summary.json testdata/v1/recording.jsonl --max-regression avg_fps=3%",
		"b027902/bench/report.json": "bench --demo --runs 1 --duration 2s --variant a= --variant b= " +
			"--max-regression avg_fps=50% --dir " + t.TempDir(),
		"b027902/trend.json":  "trend " + bench,
		"b027902/doctor.json": "doctor --demo --duration 1s",
	} {
		var got, want any
		now := output(t, strings.Fields(line+" --format json")...)
		if err := errors.Join(json.Unmarshal([]byte(now), &got), json.Unmarshal([]byte(released(t, file)), &want)); err != nil {
			t.Fatal(err)
		}
		have := paths(got, "", map[string]bool{})
		for path := range paths(want, "", map[string]bool{}) {
			if !have[path] && !strings.Contains(path, "histogram.") {
				t.Errorf("%s has lost %s", file, path)
			}
		}
	}
	output(t, "compare", bench, bench, "--max-regression", "avg_fps=1%")
}

// lost lists the members of a JSON value that another lacks, or has with another value.
func lost(want, got any, at string) (out []string) {
	switch want := want.(type) {
	case map[string]any:
		members, _ := got.(map[string]any)
		for key, member := range want {
			out = append(out, lost(member, members[key], at+"."+key)...)
		}
	case []any:
		items, _ := got.([]any)
		if len(items) != len(want) {
			return []string{at}
		}
		for i, item := range want {
			out = append(out, lost(item, items[i], at+"[]")...)
		}
	default:
		if want != got {
			return []string{at}
		}
	}
	return out
}

func TestFilesOfTheThirdReleaseOpenWhole(t *testing.T) {
	const folder = "testdata/v1/c9de891/"
	for file, saved := range map[string]string{"summary.json": "summary.json", "scenes.json": "scenes.json", "recording.jsonl": "summary.json"} {
		var got, want any
		now := output(t, "report", folder+file, "--format", "json")
		if err := errors.Join(json.Unmarshal([]byte(now), &got), json.Unmarshal([]byte(released(t, "c9de891/"+saved)), &want)); err != nil {
			t.Fatal(err)
		}
		if file == "recording.jsonl" { // its summary now leaves out other apps' layers, which the command layers lists
			var all any
			if err := json.Unmarshal([]byte(output(t, "layers", folder+file, "--format", "json")), &all); err != nil {
				t.Fatal(err)
			}
			got.(map[string]any)["layers"] = all
		}
		paths := lost(want, got, "")
		if file == "recording.jsonl" { // it stores no sentence of the verdict, so those are worded anew
			paths = slices.DeleteFunc(paths, func(path string) bool { return path == ".verdict.episodes[].text" || path == ".advice[]" })
		}
		if len(paths) > 0 {
			t.Errorf("%s has lost %q", file, paths)
		}
	}
	if page := output(t, "report", folder+"recording.jsonl", "--format", "html"); !strings.Contains(page, `"jpeg":"/9j/`) {
		t.Error("the page has no picture")
	}
	output(t, "report", folder+"scenes.json", "--segment", "menu", "--budget", folder+"budget.toml")
}

func TestThreadsOfAReleasedSummaryGetTheirRoles(t *testing.T) {
	var run summary.Summary
	if err := json.Unmarshal([]byte(output(t, "report", "testdata/v1/c9de891/summary.json", "--format", "json")), &run); err != nil {
		t.Fatal(err)
	}
	main := run.Threads[0]
	if main.Name != "UnityMain" || maybe.Value(main.Role) != cause.MainRole {
		t.Errorf("%+v", main)
	}
}
