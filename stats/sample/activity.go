package sample

import (
	"regexp"
	"strings"

	"frametop/stats/engine"
)

// Activity is one screen of an app, as Android names it: org.game/.Main, or org.game/com.ads.AdActivity. It is empty if unknown.
type Activity string

var (
	activityInName = regexp.MustCompile(packagePattern + `/[\w.$]+`)
	// advertClass matches the classes of the big advertising libraries, and the names that others give theirs.
	advertClass = regexp.MustCompile(`\.ads?\.|\.(?:Ads?Activity|Advert\w*|\w*Interstitial\w*)$|` +
		`^com\.(?:applovin|ironsource|vungle|chartboost|mbridge|inmobi|adcolony|fyber|bytedance\.sdk\.openadsdk)\.`)
)

// ActivityIn returns the first activity that a text names, such as the name of a layer.
func ActivityIn(text string) Activity { return Activity(activityInName.FindString(text)) }

// Package is the app that the activity runs in.
func (a Activity) Package() string {
	pkg, _, _ := strings.Cut(string(a), "/")
	return pkg
}

// Class is the full name of the activity's class, which Android shortens if it starts with the package.
func (a Activity) Class() string {
	pkg, class, _ := strings.Cut(string(a), "/")
	if strings.HasPrefix(class, ".") {
		return pkg + class
	}
	return class
}

// Is reports whether two names are of one activity.
func (a Activity) Is(other Activity) bool {
	return a == other || a.Package() == other.Package() && a.Class() == other.Class()
}

// IsHome reports whether the activity is the phone's home screen.
func (a Activity) IsHome() bool { return homePackage.MatchString(a.Package()) }

// IsAdvert reports whether the activity's name shows it to be an advert. Many adverts have a name that does not.
func (a Activity) IsAdvert() bool {
	return advertClass.MatchString(strings.TrimPrefix(a.Class(), a.Package()))
}

// IsFromLibrary reports whether the class seems to be neither the app's own nor an engine's. own is an activity that is the app's.
func (a Activity) IsFromLibrary(own Activity) bool {
	by := maker(a.Class())
	return a != "" && by != maker(a.Package()) && by != maker(own.Class()) && !engine.OwnsActivity(a.Class())
}

// maker is the start of a Java name, such as com.google.
func maker(name string) string {
	domain, rest, _ := strings.Cut(name, ".")
	company, _, _ := strings.Cut(rest, ".")
	return domain + "." + company
}
