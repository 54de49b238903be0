package cli

import (
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

// onlyForSh finds what cmd or PowerShell would break: a single quote that opens, a continued line, or a percent sign.
var onlyForSh = regexp.MustCompile(`[ =]'|\\\n|%`)

func TestHelpFitsEightyColumnsWithExamplesFirst(t *testing.T) {
	for command := range strings.SplitSeq(",report,layers,devices,replay,compare,trace,bench,trend,doctor", ",") {
		var out strings.Builder
		Run(t.Context(), append(strings.Fields(command), "--help"), Env{Stdout: &out, Stderr: &out})
		if help := out.String(); strings.Index(help, "Examples:") > strings.Index(help, "Usage:") || !strings.Contains(help, "--help") {
			t.Errorf("%s:\n%s", command, help)
		}
		for line := range strings.Lines(out.String()) {
			if ansi.StringWidth(line) > helpWidth || onlyForSh.MatchString(line) {
				t.Errorf("%s: %s", command, line)
			}
		}
	}
}
