package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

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
