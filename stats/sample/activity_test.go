package sample

import "testing"

func TestAdvertsByName(t *testing.T) {
	for activity, want := range map[Activity]bool{
		"org.kites/com.google.android.gms.ads.AdActivity":                 true,
		"org.kites/com.unity3d.services.ads.adunit.AdUnitActivity":        true,
		"org.kites/com.applovin.adview.AppLovinFullscreenActivity":        true,
		"org.kites/.AdActivity":                                           true,
		"org.kites/com.unity3d.player.UnityPlayerActivity":                false,
		"org.kites/.AdventureActivity":                                    false,
		"org.kites/.LoadActivity":                                         false,
		"org.ads.kites/org.ads.kites.Main":                                false,
		ActivityIn("SurfaceView[org.kites/org.kites.MainAdsActivity]#12"): false,
	} {
		if activity.IsAdvert() != want {
			t.Errorf("%s: want %v", activity, want)
		}
	}
}
