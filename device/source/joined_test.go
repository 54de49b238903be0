package source

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"frametop/stats/sample"
)

func latencyTable(first, step time.Duration, rows int) string {
	out := []byte("16666667\n")
	for i := range time.Duration(rows) {
		out = fmt.Appendf(out, "1 %d 1\n", first+i*step)
	}
	return string(out)
}

func TestJoinedFilesAreRefusedWithTheLine(t *testing.T) {
	file := func(name string) string { return string(read(t, name)) }
	recording := file("v1/recording.jsonl")
	summary := file("v1/summary.json")
	excerpt := file("dumps/guide-excerpt.txt")
	dump := file("dumps/timestats.txt")
	killed := recording[:strings.LastIndex(recording, `{"t"`)]
	blocks := from(dump, "layerName")
	const frame, bare = time.Second / 60, "present2present histogram is as below:\n16ms=5\n"
	profile := file("dumps/gfxinfo-profile-rows.txt")
	for name, c := range map[string]struct{ first, second, want string }{
		"a killed recording, then another": {killed, recording, "a second recording"},
		"a torn recording, then another":   {killed[:len(killed)-20] + "\n", recording, "a second recording"},
		"two recordings and a note":        {recording + "run 2:\n", recording, "more follows the end"},
		"a byte order mark between":        {recording, "\ufeff" + recording, "more follows the end"},
		"a recording, then a dump":         {recording, dump, "more follows the end"},
		"a summary, then a recording":      {summary, recording, "a recording follows"},
		"two summaries and a note":         {summary, "next: " + summary, "more JSON"},
		"a summary, then a dump":           {summary, dump, "also holds a timestats dump"},
		"a dump, then another kind":        {dump, from(profile, "**"), "also holds a gfxinfo dump"},
		"a reboot between tables":          {latencyTable(time.Hour, frame, 50), latencyTable(time.Minute, frame, 50), "as after a reboot"},
		"a reboot, and no period line":     {latencyTable(time.Hour, frame, 50), latencyTable(time.Minute, frame, 50)[9:], "go backwards"},
		"tables of two layers":             {latencyTable(time.Hour, 2*frame, 50), latencyTable(time.Hour, frame, 120), "other frames"},
		"an excerpt twice":                 {excerpt, from(excerpt, "layerName"), "a second time"},
		"blocks twice":                     {blocks, blocks, "a second time"},
		"a bare histogram twice":           {bare, bare, "a second histogram"},
		"gfxinfo of two runs":              {"** Graphics info for pid 1 [a.b] **\n", "** Graphics info for pid 2 [a.b] **\n", "another run"},
		"two profile tables":               {profile, from(profile, "**"), "a second dump"},
	} {
		line := fmt.Sprintf("line %d: ", 1+strings.Count(c.first, "\n"))
		if _, err := load([]byte(c.first+c.second), sample.Options{}); err == nil ||
			!strings.Contains(err.Error(), c.want) || !strings.HasPrefix(err.Error(), line) {
			t.Errorf("%s: got %v, want %s%s", name, err, line, c.want)
		}
	}
}

func TestGfxinfoDumpsOfOneRunAreReadWhole(t *testing.T) {
	first := string(read(t, "dumps/gfxinfo-whole-phone.txt"))
	first, _, _ = strings.Cut(first, "** Graphics info for pid 300")
	later := strings.ReplaceAll(first, ",40000", ",40010")
	run, err := load([]byte(first+first+later), sample.Options{})
	if err != nil || run.Summary.Stages.Frames != 8 || !strings.Contains(run.Summary.Warnings[0].String(), "3 dumps") {
		t.Errorf("%v: %+v, %q", err, run.Summary.Stages, run.Summary.Warnings)
	}
}

const recordingHead = `{"frametop_recording":1,"source":"phone"}` + "\n"

// oversized are small files that would take gigabytes to hold.
func oversized(tb testing.TB) map[string]string {
	return map[string]string{
		"layer blocks": recordingHead + strings.Repeat(`{"t":1,"names":["a"],"poll":{"layers":[`+strings.Repeat("{},", 98_999)+"{}]}}\n", 40),
		"objects":      strings.Replace(string(read(tb, "v1/summary.json")), `"segments": [`, `"segments": [`+strings.Repeat("{},", 1e6), 1),
	}
}

func TestLimitsAndImpossibleValues(t *testing.T) {
	cases := oversized(t)
	summary := string(read(t, "v1/summary.json"))
	cases["-5 is no possible frame rate vote"] = recordingHead + `{"t":1,"names":["a"],"poll":{"layers":[{"l":0,"vote":-5}]}}`
	cases["9 is no possible thermal status"] = recordingHead + `{"t":1,"reading":{"thermal":9}}`
	cases["no possible sum of frame times"] = recordingHead + `{"t":1,"names":["a"],"poll":{"layers":[{"l":0,"h":[950,2000000000]}]}}`
	cases["-2 is no possible timestats.janky_percent"] = strings.Replace(summary, `"janky_percent": 2.116402`, `"janky_percent": -2`, 1)
	cases["refresh rates"] = recordingHead
	for i := range 300 {
		cases["refresh rates"] += fmt.Sprintf(`{"t":1,"period":%d}`+"\n", 16_000_000+i)
	}
	for want, text := range cases {
		if _, err := load([]byte(text), sample.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkRefusal(b *testing.B) {
	for name, text := range oversized(b) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Load(strings.NewReader(text), sample.Options{}); err == nil {
					b.Fatal("it was accepted")
				}
			}
		})
	}
}

func BenchmarkDifferentFrameTimes(b *testing.B) {
	text, at := []byte("16666667\n"), time.Hour
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(400_000) {
		at += time.Millisecond + time.Duration(i)*10*time.Microsecond
		text = fmt.Appendf(text, "1 %d 1\n", at)
	}
	for b.Loop() {
		if _, err := load(text, sample.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

func from(text, start string) string {
	_, rest, _ := strings.Cut(text, start)
	return start + rest
}
