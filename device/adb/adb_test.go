package adb

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/device/link"
	"frametop/device/sim"
	"frametop/device/sim/loopback"
)

const listing = "* daemon not running; starting now at tcp:5037\r\n* daemon started successfully\r\nList of devices attached\r\n" +
	"adb-XYZ (2)._adb-tls-connect._tcp device product:p model:Pixel_8 device:shiba transport_id:1\r\n" +
	"R58M               unauthorized usb:1-1 transport_id:2\r\n" +
	"0123\tno permissions (user is not in the plugdev group); see [somewhere] usb:1-2\r\n\r\n"

func TestParseDevices(t *testing.T) {
	want := []Device{{"adb-XYZ (2)._adb-tls-connect._tcp", Ready, "Pixel 8"}, {"R58M", "unauthorized", ""}, {"0123", "no permissions", ""}}
	if got := parseDevices(listing); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzParseDevices(f *testing.F) {
	f.Add(listing)
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range parseDevices(text) {
			if d.Serial == "" || d.State == "" || strings.Contains(d.Serial, "\n") {
				t.Errorf("%q", d)
			}
		}
	})
}

func TestPick(t *testing.T) {
	all := parseDevices(listing)
	for _, c := range []struct {
		devices      []Device
		serial, want string
	}{
		{nil, "", "USB debugging"},
		{all, "", "several phones"},
		{all, "R58M", "allow USB debugging"},
		{all[2:], "", "udev"},
		{all[:1], "gone", "gone is not connected; these are:\n  adb-XYZ"},
	} {
		if _, err := pick(c.devices, c.serial); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: %v, want %q", c.serial, err, c.want)
		}
	}
	if d, err := pick(all, all[0].Serial); err != nil || d != all[0] {
		t.Errorf("%v, %v", d, err)
	}
}

func TestShellKeepsArgumentsAsTheyAre(t *testing.T) {
	cfg := sim.Game(sim.Every(1))
	stuck := make(chan struct{})
	defer close(stuck)
	cfg.Tamper = func(args []string, _ []byte) []byte {
		if args[1] == "hang" {
			<-stuck
		}
		return []byte(args[1])
	}
	rig := plugIn(t, cfg)
	sh, err := ADB("adb").Phone("").Connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer sh.Close()
	for _, arg := range []string{
		"", `it's "quoted" \n`, "$(echo >ran) `echo >ran` ; echo >ran #", "\x1b[2J 漢字 🎮 \xff", "a\nframetop-AAAAAAAAAAAAAAAAAAAAAAAAAA 0\nb", strings.Repeat("long ", 20_000),
	} {
		if reply, err := sh.Run(t.Context(), link.Command{Args: []string{"dumpsys", arg}}); err != nil || string(reply.Output) != arg {
			t.Errorf("%.80q came back as %.80q, %v", arg, reply.Output, err)
		}
	}
	if _, err := os.Stat(filepath.Join(rig.Dir, "ran")); err == nil {
		t.Error("an argument was run")
	}

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := sh.Run(ctx, link.Command{Args: []string{"dumpsys", "hang"}}); !errors.Is(err, link.ErrNoAnswer) {
		t.Errorf("a hung command gives %v", err)
	}
}

func plugIn(t *testing.T, cfg sim.Config) *loopback.Rig {
	t.Helper()
	rig := loopback.Start(t, sim.New(cfg, link.WallClock{}))
	for _, variable := range rig.Env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	return rig
}

func TestAStreamEndsWithEitherSide(t *testing.T) {
	rig := plugIn(t, sim.Game(sim.Every(1)))
	phone := ADB("adb").Phone(rig.Serial)
	stream, err := phone.Stream(link.Command{Args: []string{"bash", "-c", `trap 'echo >ended; exit' TERM; echo "$0"; while sleep 0.05; do :; done`, "it's $(text)"}})
	if err != nil {
		t.Fatal(err)
	}
	// The deadline is only so that a failure ends.
	await := func(what string, done func() bool) {
		for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("still waiting for ", what)
			}
		}
	}
	await("the line", func() bool { lines, _ := stream.Lines(); return slices.Equal(lines, []string{"it's $(text)"}) })
	stream.Close()
	await("the end", func() bool { _, err := os.Stat(filepath.Join(rig.Dir, "ended")); return err == nil })

	if stream, err = phone.Stream(link.Command{Args: []string{"bash", "-c", "sleep 0.1"}}); err != nil {
		t.Fatal(err)
	}
	defer stream.Close()
	await("the end of a command that ends by itself", func() bool { _, ended := stream.Lines(); return ended })
}
