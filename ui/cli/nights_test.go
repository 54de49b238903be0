package cli

import (
	"fmt"
	"os"
	"testing"

	"frametop/stats/summary"
)

func TestTrendCheckWithEmptyFoldersAndFewNights(t *testing.T) {
	t.Chdir(t.TempDir())
	play{phone: gameThat(nil)}.run(t, "--duration 3s -o run.json").wants(exitDone)
	for _, name := range []string{"n5", "n6", "n7", "n8", "n9", "n4", "n10", "tonight"} {
		if err := os.Mkdir(name, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for n := 5; n <= 9; n++ {
		path := fmt.Sprintf("n%d/run.json", n)
		writeFile(t, path, textOf(t, "run.json"))
		edit(t, path, func(s *summary.Summary) { s.StartedAt = new(s.StartedAt.AddDate(0, 0, n)) })
	}
	const five = " n5 n6 n7 n8 n9 "
	offline(t, "trend --check"+five).wants(exitDone, "PASS")
	offline(t, "trend --check"+five+"n4 run.json").wants(exitDone, "PASS")
	offline(t, "trend --check n10"+five).wants(exitMissed, "the last folder, n10, holds no run")
	offline(t, "trend --check"+five+"tonight").wants(exitMissed, "tonight holds no run")
	offline(t, "trend --check n5 n6").wants(exitDone, "NOT CHECKED", "too few nights to tell")
}
