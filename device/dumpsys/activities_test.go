package dumpsys

import (
	"fmt"
	"testing"
)

func TestResumedActivities(t *testing.T) {
	for text, want := range map[string]string{
		"    mResumedActivity: ActivityRecord{53d u0 org.kites/.Main t75}\r\n":                    "[org.kites/.Main]",
		"    topResumedActivity=ActivityRecord{77c u10 org.kites/net.gull.Ad$Full t9}\n":          "[org.kites/net.gull.Ad$Full]",
		"  ResumedActivity: ActivityRecord{1f7 u0 org.kites/.Main} t12}\n":                        "[org.kites/.Main]",
		"  ResumedActivity: null\n    mLastResumedActivity: ActivityRecord{1 u0 org.old/.A t1}\n": "[]",
		"Can't find service: activity\n":                                                          "[]",
		"    topResumedActivity=ActivityRecord{1 u0 org.kites/.Main t9}\n" +
			"    topResumedActivity=ActivityRecord{2 u0 org.films/.Watch t8}\n" +
			" ResumedActivity:ActivityRecord{2 u0 org.films/.Watch t8}\n": "[org.films/.Watch org.kites/.Main]",
	} {
		if got := fmt.Sprint(ParseResumed([]byte(text))); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}
