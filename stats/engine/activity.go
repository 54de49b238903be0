package engine

import (
	"slices"
	"strings"
)

// activityPackages are the Java packages of the activities that Unity, Unreal, Godot and Cocos put into a game.
var activityPackages = []string{"com.unity3d.player.", "com.epicgames.", "com.godot.", "org.cocos2dx.", "com.cocos."}

// OwnsActivity reports whether an activity's class is an engine's. Such an activity launches the game, and is no library's.
func OwnsActivity(class string) bool {
	return slices.ContainsFunc(activityPackages, func(prefix string) bool { return strings.HasPrefix(class, prefix) })
}
