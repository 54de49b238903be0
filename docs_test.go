package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"frametop/device/sim"
	"frametop/ui/cli"
)

// These tests run the manual. In a page, a block of type text after a block of type sh quotes what that printed.
// Two kinds of comment may stand before a block: "first: COMMAND" makes the files that it needs, and "exits with 3" says so.

var (
	example = regexp.MustCompile("(?s)((?:<!-- [^\n]* -->\n)*)```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?")
	command = regexp.MustCompile(`(?m)^(?:<!-- first: )?frametop (.*?)(?: -->)?$`)
	word    = regexp.MustCompile(`"[^"]*"|\S+`)
	// notPortable is what cmd or PowerShell reads in another way than sh does.
	notPortable = regexp.MustCompile(`['%\\]`)
)

func pagesOfTheManual(t *testing.T) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("docs/*.md")
	pages := map[string]string{}
	for _, path := range append(paths, "README.md", "CHANGELOG.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[filepath.ToSlash(path)] = string(text)
	}
	return pages
}

// shortened keeps a benchmark's runs quick.
var shortened = strings.NewReplacer("--warmup 10s --duration 1m", "--warmup 1s --duration 8s")

// onTheDemo gives a command the simulated phone, and an end.
func onTheDemo(line string) string {
	name, _, _ := strings.Cut(line, " ")
	isLive := strings.HasPrefix(name, "--")
	needsPhone := isLive || slices.Contains([]string{"bench", "trace", "doctor"}, name)
	switch {
	case !needsPhone, strings.Contains(line, "--demo"):
	case name == "bench":
		line += " --demo=smooth"
	default:
		line += " --demo"
	}
	if isLive && !strings.Contains(line, "--duration") {
		line += " --duration 45s"
	}
	return strings.ReplaceAll(shortened.Replace(line), "adb install", "echo")
}

func runExample(t *testing.T, line string) (printed string, code int) {
	t.Helper()
	if notPortable.MatchString(line) {
		t.Errorf("%s does not work in every shell", line)
	}
	args := word.FindAllString(onTheDemo(line), -1)
	for i := range args {
		args[i] = strings.Trim(args[i], `"`)
	}
	var stdout, stderr strings.Builder
	code = cli.Run(t.Context(), args, cli.Env{Stdout: &stdout, Stderr: &stderr, Clock: &sim.Clock{}})
	if args[0] == "replay" && strings.Contains(stderr.String(), "needs a terminal") { // it says so only once it has read the file
		code = 0
	}
	return stdout.String() + stderr.String(), code
}

// wantsQuoted looks for each part between the cuts, in order, however its lines were wrapped.
func wantsQuoted(t *testing.T, printed, quoted string) {
	t.Helper()
	rest := strings.Join(strings.Fields(printed), " ")
	for part := range strings.SplitSeq(quoted, "…") {
		var found bool
		if _, rest, found = strings.Cut(rest, strings.Join(strings.Fields(part), " ")); !found {
			t.Errorf("the page quotes\n%s\nbut the commands print\n%s", part, printed)
			return
		}
	}
}

func TestDocsCommands(t *testing.T) {
	dumps := os.DirFS(filepath.Join(must(os.Getwd()), "testdata", "dumps"))
	for path, page := range pagesOfTheManual(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := os.CopyFS(filepath.Join("testdata", "dumps"), dumps); err != nil {
				t.Fatal(err)
			}
			for _, block := range example.FindAllStringSubmatch(page, -1) {
				comments, script, quoted := block[1], block[2], block[3]
				lines := command.FindAllStringSubmatch(comments+script, -1)
				var printed string
				for i, line := range lines {
					want := 0
					if i == len(lines)-1 && strings.Contains(comments, "exits with 3") {
						want = 3
					}
					var code int
					if printed, code = runExample(t, line[1]); code != want {
						t.Errorf("%s exits with %d:\n%s", line[1], code, printed)
					}
				}
				wantsQuoted(t, printed, quoted)
			}
		})
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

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

// The steps of the guide's two jobs run as they stand, but for the demo in place of the phones and for shorter runs.
func TestCIRecipe(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the jobs need a POSIX shell")
	}
	pages := pagesOfTheManual(t)
	steps := regexp.MustCompile(`run: \|\n((?: {10}.*\n)+)`).FindAllStringSubmatch(pages["docs/guide.md"], -1)
	names := []string{"bench", "trend", "measure", "clear", "join"}
	if len(steps) != len(names) {
		t.Fatalf("the guide's jobs have %d steps", len(steps))
	}
	script := `mkdir bin
cp adb bin/adb
chmod 755 bin/adb
env PATH=$WORK/bin${:}$PATH HOME=$WORK GITHUB_SHA=c0ffee GITHUB_STEP_SUMMARY=page.md
env SCENARIO=smooth PHONES=--all-phones GITHUB_RUN_NUMBER=1 GITHUB_RUN_ATTEMPT=1
exec sh -e bench.sh
grep -count=5 'DEMO2 install -r -d' installed
exec sh -e trend.sh
rm results
env SCENARIO=slow GITHUB_RUN_NUMBER=2
! exec sh -e bench.sh
! exec sh -e trend.sh
grep '<failure' results/junit.xml
grep 'slow\\?_20fps' page.md
grep 'Not met: .*headroom' page.md
grep 'frametop trend' page.md
exists results/trend.html
env GITHUB_RUN_ATTEMPT=2
! exec sh -e trend.sh
exists nights/2-1/report.md nights/2-2/report.md
! exists nights/2-1/results nights/2-2/results

# The matrix has a phone on each of two computers. In a re-run, and on the second night, one of those is down.
rm results nights page.md
env SCENARIO=smooth GITHUB_RUN_NUMBER=1
exec sh -e clear.sh
mkdir tonight
env PHONES=--serial=DEMO1
exec sh -e measure.sh
mv results tonight/desk
env PHONES=--serial=DEMO2
exec sh -e measure.sh
mv results tonight/lab
exec sh -e join.sh
grep DEMO1 page.md
grep DEMO2 page.md
env GITHUB_RUN_ATTEMPT=3
mkdir tonight
exec sh -e measure.sh
mv results tonight/lab
exec sh -e join.sh
stderr 'NOT CHECKED.*DEMO1.*not overdue'
rm nights/1-3
exec sh -c 'rm nights/*/*/*/*/*.jsonl && perl -pi -e s/2026-03-14/2026-03-13/ nights/*/*/*/*/*.json'
env GITHUB_RUN_NUMBER=2
mkdir tonight
exec sh -e measure.sh
mv results tonight/lab
! exec sh -e join.sh
stderr DEMO1

exec frametop --demo --duration 20s -o run.json
exits 3 report run.json --budget reference.toml
stderr 'FAIL  scene = "loading"'
-- adb --
#!/bin/sh
echo "$ANDROID_SERIAL $*" >> installed
`
	onDemo := strings.NewReplacer("frametop bench", "frametop bench --demo=$SCENARIO", "--all-phones", "$PHONES")
	for i, step := range steps {
		script += fmt.Sprintf("-- %s.sh --\n%s", names[i], onDemo.Replace(shortened.Replace(step[1])))
	}
	budget := regexp.MustCompile("(?s)```toml\n(.*?)```")
	script += "-- budget.toml --\n" + budget.FindStringSubmatch(pages["docs/guide.md"])[1]
	script += "-- reference.toml --\n" + budget.FindStringSubmatch(pages["docs/ci.md"])[1]
	path := filepath.Join(t.TempDir(), "recipe.txtar")
	if err := os.WriteFile(path, []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	scripts(t, testscript.Params{Files: []string{path}})
}
