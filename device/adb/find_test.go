package adb

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// bareComputer has no adb anywhere. Each place that might have one is a folder within the one that it returns.
func bareComputer(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	t.Chdir(t.TempDir())
	t.Setenv("PATH", "."+string(filepath.ListSeparator)+filepath.Join(root, "path"))
	for _, variable := range []string{"ANDROID_HOME", "ANDROID_SDK_ROOT", "HOME", "LOCALAPPDATA"} {
		t.Setenv(variable, filepath.Join(root, variable))
	}
	executable = func() (string, error) { return filepath.Join(root, "own", "frametop"), nil }
	t.Cleanup(func() { executable = os.Executable })
	return root
}

func installIn(t *testing.T, folder ...string) ADB {
	t.Helper()
	path := filepath.Join(filepath.Join(folder...), "adb")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o700)); err != nil {
		t.Fatal(err)
	}
	return ADB(path)
}

func TestFindOrder(t *testing.T) {
	root := bareComputer(t)
	if _, err := Find(""); err == nil || !strings.Contains(err.Error(), "adb was not found") {
		t.Fatalf("without an adb: %v", err)
	}
	studio := map[string]string{"windows": "LOCALAPPDATA/Android/Sdk", "darwin": "HOME/Library/Android/sdk", "linux": "HOME/Android/Sdk"}
	for system, sdk := range studio {
		if got := studioSDK(system); got != filepath.Join(root, sdk) {
			t.Errorf("on %s, Android Studio's SDK is in %s", system, got)
		}
	}
	lastToFirst := []string{"own", studio[runtime.GOOS] + "/platform-tools", "ANDROID_SDK_ROOT/platform-tools", "ANDROID_HOME/platform-tools", "path"}
	for _, folder := range lastToFirst {
		want := installIn(t, root, folder)
		if got, err := Find(""); got != want {
			t.Errorf("found %q, want %q: %v", got, want, err)
		}
	}
	given := installIn(t, root, "given")
	if got, _ := Find(string(given)); got != given {
		t.Errorf("--adb gave %q", got)
	}
}

func TestAnADBInTheCurrentFolderIsNotRunUnaskedAndHidesNoOther(t *testing.T) {
	root := bareComputer(t)
	installIn(t, ".")
	for _, given := range []string{"", "adb"} {
		if _, err := Find(given); err == nil || !strings.Contains(err.Error(), `pass --adb "./adb"`) {
			t.Errorf("--adb %q: %v", given, err)
		}
	}
	if got, err := Find("./adb"); !strings.HasPrefix(string(got), "./adb") {
		t.Errorf("the advice gives %q, %v", got, err)
	}
	onPath := installIn(t, root, "path")
	for _, given := range []string{"", "adb"} {
		if got, err := Find(given); got != onPath {
			t.Errorf("--adb %q gives %q, %v", given, got, err)
		}
	}
}
