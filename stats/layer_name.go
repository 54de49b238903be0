package stats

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

// rank is higher for a kind that is more likely to be the game.
func (k LayerKind) rank() int {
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
	samsungParts  = regexp.MustCompile(`(?:@[0-9a-f]+)+(\(BLAST\))?$`)
	systemName    = regexp.MustCompile(`(?i)^(?:status|navigation|task)bar|^(?:NotificationShade|ScreenDecor|InputMethod|Toast|VolumeDialog|Wallpaper)`)
	systemPackage = regexp.MustCompile(`(?i)^com\.android\.systemui|wallpaper|inputmethod`)
	homePackage   = regexp.MustCompile(`(?i)launcher\d*$|^com\.miui\.home$`)
	scaffolding   = regexp.MustCompile(`^(?:Surface\(name=|Background for |Bounds for |SnapshotStartingWindow|ActivityRecord\{)`)
)

// identity is what can be read from a surface's name.
type identity struct {
	name   string
	family string // the name without the parts that change when the surface is re-created
	pkg    string
	kind   LayerKind
}

func identify(name string) identity {
	id := identity{name: name, family: samsungParts.ReplaceAllString(instanceParts.ReplaceAllString(name, ""), "$1")}
	for _, pattern := range []*regexp.Regexp{packageOfActivity, packageAlone} {
		if m := pattern.FindStringSubmatch(id.family); m != nil {
			id.pkg = m[1]
			break
		}
	}
	id.classify()
	return id
}

func (id *identity) classify() {
	switch {
	case id.name == "": // an excerpt that does not say whose frames it holds
		id.kind = Window
	case scaffolding.MatchString(id.family), systemPackage.MatchString(id.pkg):
		id.kind = System
	case strings.HasPrefix(id.family, "SurfaceView"):
		id.kind = SurfaceView
	case id.pkg == "", homePackage.MatchString(id.pkg):
		id.kind = System
	case strings.HasPrefix(id.family, "Splash Screen"):
		id.kind = Splash
	default:
		id.kind = Window
	}
}

// ownerless reports whether a surface names no app, though it may be an app's.
func (id *identity) ownerless() bool {
	return id.pkg == "" && id.name != "" && !systemName.MatchString(id.family) && !scaffolding.MatchString(id.family)
}

// namesOwner is false for a splash screen and the like, which name the app that the system draws them for.
func (id *identity) namesOwner() bool {
	return id.pkg != "" && !strings.HasPrefix(id.family, "Splash Screen") && !scaffolding.MatchString(id.family)
}

// OwnsProcess reports whether a process is an app's: the main one, or a child such as "com.example.game:unity".
func OwnsProcess(pkg, process string) bool {
	return process == pkg || strings.HasPrefix(process, pkg+":")
}

// Title is a short name for a layer, such as "com.example.game SurfaceView".
func Title(name string) string {
	switch id := identify(name); {
	case name == "":
		return "unnamed layer"
	case id.pkg == "" || scaffolding.MatchString(id.family):
		return instanceParts.ReplaceAllString(name, "")
	case id.kind == System:
		return id.pkg
	default:
		return id.pkg + " " + string(id.kind)
	}
}

// Filter narrows the choice of layer. The zero value leaves out system UI only.
type Filter struct {
	Package string
	Layer   string // part of a name, in any case
}

// Matches reports whether the filter lets a surface of this name through.
func (f Filter) Matches(name string) bool { return f.matches(identify(name)) }

func (f Filter) matches(id identity) bool {
	if f == (Filter{}) {
		return id.kind != System
	}
	return (f.Package == "" || f.Package == id.pkg) && strings.Contains(strings.ToLower(id.name), strings.ToLower(f.Layer))
}

// NoFramesError says why there is nothing to report on, and names the layers that exist.
type NoFramesError struct {
	Filter Filter
	Layers []LayerInfo
	Silent bool // a layer was chosen, but presented nothing while it was measured
}

func (e *NoFramesError) Error() string {
	const listed = 20
	var b strings.Builder
	switch {
	case e.Silent:
		return "no frames: the layer presented none while it was measured"
	case len(e.Layers) == 0:
		return "no frames: no layer presented any. Was the game drawing, with the screen on?"
	case e.Filter == Filter{}:
		b.WriteString("no frames from an app: only system UI drew:")
	default:
		fmt.Fprintf(&b, "no layer matches %s. These drew:", e.Filter)
	}
	for _, l := range e.Layers[:min(len(e.Layers), listed)] {
		fmt.Fprintf(&b, "\n  %s (%s)", l.Name, Plural(l.Frames, "frame"))
	}
	if len(e.Layers) > listed {
		fmt.Fprintf(&b, "\n  and %d more", len(e.Layers)-listed)
	}
	return b.String()
}
