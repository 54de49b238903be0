package adb

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// Find takes the given program. Without one it looks on PATH, in the Android SDK, and last beside frametop.
// It does not search the current folder, which may be a download that came from anyone.
func Find(given string) (ADB, error) {
	if given != "" {
		return findGiven(given)
	}
	for _, folders := range [][]string{pathFolders(), sdkFolders(), ownFolder()} {
		if found := firstIn(folders, "adb"); found != "" {
			return found, nil
		}
	}
	if err := onlyInCurrentFolder("adb"); err != nil {
		return "", err
	}
	return "", errors.New("adb was not found: install Android's platform-tools, then put frametop into that folder, put adb on PATH, " +
		"set ANDROID_HOME or pass --adb (frametop --demo needs no adb)")
}

func findGiven(given string) (ADB, error) {
	if isBareName := filepath.Base(given) == given; isBareName {
		if found := firstIn(pathFolders(), given); found != "" {
			return found, nil
		}
		if err := onlyInCurrentFolder(given); err != nil {
			return "", err
		}
	}
	path, err := exec.LookPath(given)
	if err != nil {
		return "", fmt.Errorf("cannot run the adb given by --adb: %w", err)
	}
	return ADB(path), nil
}

// firstIn returns nothing if no folder has the program.
func firstIn(folders []string, name string) ADB {
	for _, folder := range folders {
		if path, err := exec.LookPath(folder + string(filepath.Separator) + name); err == nil {
			return ADB(filepath.Clean(path))
		}
	}
	return ""
}

// onlyInCurrentFolder says how to use a program that is there. It is nil if there is none.
func onlyInCurrentFolder(name string) error {
	if firstIn([]string{"."}, name) == "" {
		return nil
	}
	return fmt.Errorf(`%[1]s is only in the current folder, from which frametop runs nothing unasked: if you trust it, pass --adb "./%[1]s"`, name)
}

// pathFolders are searched here, since exec.LookPath gives up when it meets the program in the current folder first.
func pathFolders() (folders []string) {
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// sdkFolders have the tools of the SDKs that the user has named, and of Android Studio's.
func sdkFolders() (folders []string) {
	for _, sdk := range []string{os.Getenv("ANDROID_HOME"), os.Getenv("ANDROID_SDK_ROOT"), studioSDK(runtime.GOOS)} {
		if sdk != "" {
			withoutQuotes := strings.Trim(sdk, `"`) // cmd keeps those of set NAME="VALUE"
			folders = append(folders, filepath.Join(withoutQuotes, "platform-tools"))
		}
	}
	return folders
}

// studioSDK is where Android Studio installs the SDK unless it is told otherwise. It is empty if the user has no home.
func studioSDK(system string) string {
	home, within := os.Getenv("HOME"), "Android/Sdk"
	switch system {
	case "windows":
		home = os.Getenv("LOCALAPPDATA")
	case "darwin":
		within = "Library/Android/sdk"
	}
	if home == "" {
		return ""
	}
	return filepath.Join(home, within)
}

// ownFolder is the one that frametop lies in, if that is known.
func ownFolder() []string {
	self, err := executable()
	if err != nil {
		return nil
	}
	return []string{filepath.Dir(self)}
}

// executable is a variable for tests.
var executable = os.Executable
