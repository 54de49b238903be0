package sample

import (
	"fmt"
	"regexp"
	"strings"
)

// LayerKind is what a layer's name says that it is.
type LayerKind string

// The kinds of layer.
const (
	SurfaceView LayerKind = "SurfaceView"
	Window      LayerKind = "window"
	Splash      LayerKind = "splash"
	System      LayerKind = "system"
)

// Rank is higher for a kind that is more likely to be the game.
func (k LayerKind) Rank() int {
	switch k {
	case SurfaceView:
		return 3
	case Window:
		return 2
	case Splash:
		return 1
	default:
		return 0
	}
}

const packagePattern = `([A-Za-z]\w*(?:\.[A-Za-z_]\w*)+)`

var (
	packageOfActivity = regexp.MustCompile(packagePattern + `/`)
	packageAlone      = regexp.MustCompile(`^(?:Splash Screen |SurfaceView\[|SurfaceView - )?` + packagePattern + `(?:$|[\]$])`)
	// What changes when a surface is re-created, and what a trace or a newer Android puts in front.
	instanceParts = regexp.MustCompile(`^(?:TX - )?(?:[0-9a-f]{5,8} )?(?:VRI-)?|(?:\$_\d+)?(?:#\d+)+$`)
	// Samsung numbers an activity's SurfaceViews, and some of its versions add a hash.
	samsungParts = regexp.MustCompile(`(?:@[0-9a-f]+)+(\(BLAST\))?$`)
	systemName   = regexp.MustCompile(`(?i)^(?:status|navigation|task)bar|` +
		`^(?:NotificationShade|ScreenDecor|InputMethod|Toast|VolumeDialog|Wallpaper)`)
	systemPackage = regexp.MustCompile(`(?i)^com\.android\.systemui|wallpaper|inputmethod`)
	homePackage   = regexp.MustCompile(`(?i)launcher\d*$|^com\.miui\.home$`)
	// Android makes these around an app's surfaces. They name the app, but hold none of its frames.
	scaffolding = regexp.MustCompile(`^(?:Surface\(name=|Background for |Bounds for |SnapshotStartingWindow|ActivityRecord\{)`)
)

// Identity is what can be read from a surface's name.
type Identity struct {
	Name    string
	Family  string // the name without the parts that change when the surface is re-created
	Package string
	Kind    LayerKind
}

// Identify reads a surface's name.
func Identify(name string) Identity {
	family := instanceParts.ReplaceAllString(name, "")
	family = samsungParts.ReplaceAllString(family, "$1")
	id := Identity{Name: name, Family: family}
	for _, pattern := range []*regexp.Regexp{packageOfActivity, packageAlone} {
		if m := pattern.FindStringSubmatch(id.Family); m != nil {
			id.Package = m[1]
			break
		}
	}
	id.Classify()
	return id
}

// Classify sets the Kind from the name and the package.
func (id *Identity) Classify() {
	switch {
	case id.Name == "": // an excerpt that does not say whose frames it holds
		id.Kind = Window
	case scaffolding.MatchString(id.Family), systemPackage.MatchString(id.Package):
		id.Kind = System
	case strings.HasPrefix(id.Family, "SurfaceView"):
		id.Kind = SurfaceView
	case id.Package == "", homePackage.MatchString(id.Package):
		id.Kind = System
	case strings.HasPrefix(id.Family, "Splash Screen"):
		id.Kind = Splash
	default:
		id.Kind = Window
	}
}

// Ownerless reports whether a surface names no app, though it may be an app's.
func (id *Identity) Ownerless() bool {
	return id.Package == "" && id.Name != "" && !systemName.MatchString(id.Family) && !scaffolding.MatchString(id.Family)
}

// NamesOwner is false for a splash screen and the like, which name the app that the system draws them for.
func (id *Identity) NamesOwner() bool {
	return id.Package != "" && !strings.HasPrefix(id.Family, "Splash Screen") && !scaffolding.MatchString(id.Family)
}

// OwnsProcess reports whether a process is an app's: the main one, or a child such as "com.example.game:unity".
func OwnsProcess(pkg, process string) bool {
	return process == pkg || strings.HasPrefix(process, pkg+":")
}

// Title is a short name for a layer, such as "com.example.game SurfaceView".
func Title(name string) string {
	switch id := Identify(name); {
	case name == "":
		return "unnamed layer"
	case id.Package == "" || scaffolding.MatchString(id.Family):
		return instanceParts.ReplaceAllString(name, "")
	case id.Kind == System:
		return id.Package
	default:
		return id.Package + " " + string(id.Kind)
	}
}

// Filter narrows the choice of layer. The zero value leaves out system UI only.
type Filter struct {
	Package string
	Layer   string // part of a name, in any case
}

// Matches reports whether the filter lets a surface through.
func (f Filter) Matches(id Identity) bool {
	if f == (Filter{}) {
		return id.Kind != System
	}
	if f.Package != "" && f.Package != id.Package {
		return false
	}
	return strings.Contains(strings.ToLower(id.Name), strings.ToLower(f.Layer))
}

// String writes the filter as the flags that set it.
func (f Filter) String() string {
	var parts []string
	if f.Package != "" {
		parts = append(parts, fmt.Sprintf("--package %q", f.Package))
	}
	if f.Layer != "" {
		parts = append(parts, fmt.Sprintf("--layer %q", f.Layer))
	}
	return strings.Join(parts, " ")
}
