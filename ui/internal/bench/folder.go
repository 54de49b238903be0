package bench

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	notInFolderName = regexp.MustCompile(`[^\w.-]+`)
	// Windows takes these names for devices, whatever follows a dot.
	deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// stem is a run's files without their extension, within the benchmark's folder.
func (s *station) stem(t turn) string {
	phone := cmp.Or(strings.Trim(notInFolderName.ReplaceAllString(s.name, "_"), "."), "phone")
	run := fmt.Sprintf("run-%0*d", len(fmt.Sprint(s.Runs)), t.number)
	return filepath.Join(fitForWindows(fmt.Sprintf("%.100s", phone)), t.Folder(), run)
}

// Folder is the name of the folder for the variant's runs.
func (v Variant) Folder() string { return fitForWindows(v.Name) }

// fitForWindows applies on every system, since results are copied from one computer to another.
func fitForWindows(name string) string {
	if deviceName.MatchString(name) {
		name = "_" + name
	}
	if strings.HasSuffix(name, ".") { // Windows would drop the dot
		name += "_"
	}
	return name
}
