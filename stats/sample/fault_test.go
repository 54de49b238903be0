package sample

import (
	"strings"
	"testing"
)

func TestFaultOf(t *testing.T) {
	const (
		segv = "signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x18\nbacktrace:\n"
		java = "FATAL EXCEPTION: main\nProcess: org.game, PID: 7\n"
		libc = "  #00 pc 000000000005a1c0  /apex/com.android.runtime/lib64/bionic/libc.so (abort+164) (BuildId: 1a2b)\n"
		own  = "  #01 pc 000000000004a1c0  /data/app/~~x==/org.game-1/"
	)
	for report, want := range map[string]string{
		segv + libc + own + "lib/arm64/libgame.so (Rope::Pull(Knot const*, int (*)(float)) const+44) (BuildId: 9f)": "SIGSEGV in Rope::Pull",
		segv + libc + own + "lib/arm64/libil2cpp.so (BuildId: 9f)":                                                  "SIGSEGV in libil2cpp.so+0x4a1c0",
		segv + own + "base.apk!libgame.so (offset 0x8000) (step+12) (BuildId: 9f)":                                  "SIGSEGV in step",
		segv + own + "base.apk!libgame.so (offset 0x8000) (BuildId: 9f)":                                            "SIGSEGV in libgame.so+0x4a1c0",
		segv + own + "base.apk!libgame.so (offset 0x8000)":                                                          "SIGSEGV in libgame.so+0x4a1c0",
		segv + own + "lib/arm64/libc++_shared.so (__cxa_throw+1)\n" + own + "libgame.so (Save::Read()+8)":           "SIGSEGV in Save::Read",
		segv + libc: "SIGSEGV",
		segv + own + "libgame.so (std::__ndk1::__throw_out_of_range(char const*)+8)\n" + own + "libgame.so (Bag::Get(int)+8)": "SIGSEGV in Bag::Get",
		java + "java.lang.Error\nCaused by: java.lang.Error\n" + segv + "\tat libil2cpp.Boss_Update(Boss_Update:44)":          "SIGSEGV in libil2cpp.Boss_Update",
		java + "java.lang.Error\n\tat com.google.gson.Gson.fromJson(Gson.java:1)\n\tat org.game.Shop.open(Shop.java:7)":       "Error in Shop.open",
		java + "java.lang.Error\n" + strings.Repeat("\tat org.game.Main.run(Main.java:2)\n", 70) +
			"Caused by: java.io.IOException\n\tat org.game.Save.read(Save.java:9)": "IOException in Save.read",
		java + "java.lang.IllegalStateException: no shop for ann\n\tat java.util.ArrayList.get(ArrayList.java:4)\n" +
			"\tat org.game.Shop.open(Shop.java:7)\n\tat org.game.Main.run(Main.java:2)": "IllegalStateException in Shop.open",
		java + "java.lang.RuntimeException: wrapped\n\tat android.app.ActivityThread.main(ActivityThread.java:1)\n" +
			"Caused by: java.lang.NullPointerException: x\n\tat org.game.Save.read(Save.java:9)\n\t... 3 more\n" +
			"\tSuppressed: java.io.IOException: y\n\t\tat org.game.File.close(File.java:1)": "NullPointerException in Save.read",
		java + "java.lang.Error\n\tat org.gamepad.Pad.poll(Pad.java:1)\n\tat org.game.Input.read(Input.java:7)": "Error in Input.read",
		"": "",
	} {
		if got := FaultOf(Shortened(strings.Split(report, "\n"))).String(); got != want {
			t.Errorf("got %q, want %q, of\n%s", got, want, report)
		}
	}
}
