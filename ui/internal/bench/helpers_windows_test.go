package bench

import (
	"errors"
	"os"
	"strings"
	"testing"
)

func TestQuotesReachCmdAsTheyWereWritten(t *testing.T) {
	t.Chdir(t.TempDir())
	const script = "@echo [%1] [%2] [%3]\r\n@exit /b 7\r\n"
	if err := errors.Join(os.Mkdir("my tools", 0o700), os.WriteFile(`my tools\play.bat`, []byte(script), 0o600)); err != nil {
		t.Fatal(err)
	}
	h := helpers{log: "run.log", env: []string{"FRAMETOP_RUN=4"}}
	err := h.run(t.Context(), "it", `"my tools\play.bat" %FRAMETOP_RUN% "old build.apk" "a b"`)
	if err == nil || !strings.HasSuffix(err.Error(), `(exit status 7): [4] ["old build.apk"] ["a b"]`) {
		t.Errorf("the error is %v", err)
	}
}
