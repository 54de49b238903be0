package sample

import "testing"

func TestIdentify(t *testing.T) {
	for name, want := range map[string]string{
		"SurfaceView - org.kite/org.kite.Main#0":                   "org.kite SurfaceView",
		"SurfaceView[org.kite/org.kite.Main]@0(BLAST)#221":         "org.kite SurfaceView",
		"1d3af67 SurfaceView[org.kite/.AndroidLauncher](BLAST)#54": "org.kite SurfaceView",
		"org.kite/org.kite.AndroidLauncher#0":                      "org.kite window",
		"TX - org.kite/org.kite.Main#50010":                        "org.kite window",
		"VRI-Splash Screen org.kite#5443":                          "org.kite splash",
		"VRI-com.example.nexuslauncher/com.example.Home#5":         "com.example.nexuslauncher system",
		"Background for SurfaceView[org.kite/org.kite.Main]#413":   "org.kite system",
		"com.android.systemui.wallpapers.ImageWallpaper#3":         "com.android.systemui.wallpapers.ImageWallpaper system",
		"StatusBar$_17925#130071":                                  " system",
		"[BBQ] Sprite#396#397":                                     " system",
	} {
		if id := Identify(name); id.Package+" "+string(id.Kind) != want {
			t.Errorf("%s is %q %s, want %q", name, id.Package, id.Kind, want)
		}
	}
}
