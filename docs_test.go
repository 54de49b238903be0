package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"frametop/device/sim"
	"frametop/ui/cli"
)

// These tests run the manual. In a page, a block of type text after a block of type sh quotes what its last command printed.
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

// wantsQuoted looks for each part between the marks "…", in order, however its lines were wrapped.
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
	dumps, err := filepath.Abs("testdata/dumps") // each page runs in another folder
	if err != nil {
		t.Fatal(err)
	}
	for path, page := range pagesOfTheManual(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := os.CopyFS(filepath.Join("testdata", "dumps"), os.DirFS(dumps)); err != nil {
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
