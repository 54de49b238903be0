package device

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"frametop/device/dumpsys"
	"frametop/stats/sample"
)

// launchTimeout is well over the time after which Android itself stops waiting for an activity.
const launchTimeout = time.Minute

// Game starts and stops an app on a phone. If this process dies, the phone stops the app by itself.
// Its methods reconnect where they must, and are not safe for concurrent use. Close must follow.
type Game struct {
	pkg      string
	link     link
	launched bool
}

// NewGame does not reach for the phone yet.
func NewGame(phone Phone, clock Clock, pkg string) *Game {
	return &Game{pkg: pkg, link: link{phone: phone, clock: &runClock{Clock: clock, end: never}, stop: context.Background()}}
}

func (g *Game) forceStop() Command { return command("am", "force-stop", g.pkg) }

// run tries a new shell once if the old one has gone since the last command.
func (g *Game) run(ctx context.Context, cmd Command) ([]byte, error) {
	if g.link.up() {
		if reply, err := g.link.reply(ctx, cmd); err == nil || errors.Is(err, ErrNoAnswer) {
			return bytes.Clone(reply.Output), err
		}
	}
	var atExit []Command
	if g.launched {
		atExit = append(atExit, g.forceStop())
	}
	if err := g.link.open(ctx, atExit...); err != nil {
		return nil, err
	}
	reply, err := g.link.reply(ctx, cmd)
	return bytes.Clone(reply.Output), err
}

// Describe says what the phone is. The id of its boot, which may be empty, tells one phone on two connections from two phones.
func (g *Game) Describe(ctx context.Context) (phone sample.Phone, boot string, err error) {
	phone, err = describe(g.link.phone, func(cmd Command) ([]byte, error) { return g.run(ctx, cmd) })
	if err != nil {
		return phone, "", err
	}
	id, err := g.link.optional(ctx, command("cat", "/proc/sys/kernel/random/boot_id"))
	return phone, string(bytes.TrimSpace(id)), errors.Join(err, checkVersion(&phone))
}

// Activity returns the component that launches the game.
func (g *Game) Activity(ctx context.Context) (string, error) {
	out, err := g.run(ctx, command("cmd", "package", "resolve-activity", "--brief", "-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER", g.pkg))
	if err != nil {
		return "", err
	}
	text := strings.TrimSpace(string(out))
	switch last := text[strings.LastIndexByte(text, '\n')+1:]; {
	case strings.HasPrefix(last, g.pkg+"/"):
		return last, nil
	case strings.Contains(last, "No activity found"):
		return "", fmt.Errorf("%s is not installed, or has no launcher activity", g.pkg)
	default:
		return "", fmt.Errorf("the phone names no one activity that launches %s, but says %.200q", g.pkg, last)
	}
}

var (
	launchTime = regexp.MustCompile(`(?m)^TotalTime: (\d+)`)
	// am may print one of these and still exit with 0. A warning means that the game was running already.
	launchFailure = regexp.MustCompile(`(?m)^(?:Error:|Warning: Activity not started|Exception|Security exception|java\.lang\.).*`)
)

// Launch starts the game cold, with Firebase's game loop of that number if it is above 0.
// It returns Android's time for that in ms, or nil if the phone gives none.
func (g *Game) Launch(ctx context.Context, loop int) (*float64, error) {
	activity, err := g.Activity(ctx) // a new build may have another
	if err != nil {
		return nil, err
	}
	cmd := command("am", "start", "-W", "-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER", "-n", activity)
	if loop > 0 {
		cmd = command("am", "start", "-W", "-a", "com.google.intent.action.TEST_LOOP", "-t", "application/javascript", "--ei", "scenario", strconv.Itoa(loop), "-n", activity)
	}
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	g.launched = true
	var reply Reply
	err = g.link.shell.AtExit(ctx, g.forceStop())
	if err == nil {
		reply, err = g.link.shell.Run(ctx, cmd)
	}
	if err != nil {
		g.link.close()
		return nil, err
	}
	if complaint := launchFailure.Find(reply.Output); complaint != nil {
		return nil, fmt.Errorf("the phone says %.200q", bytes.TrimSpace(complaint))
	}
	if m := launchTime.FindSubmatch(reply.Output); m != nil {
		ms, err := strconv.ParseFloat(string(m[1]), 64)
		return &ms, err
	}
	return nil, reply.failure(cmd)
}

// Stop ends all of the game's processes.
func (g *Game) Stop(ctx context.Context) error {
	_, err := g.run(ctx, g.forceStop())
	return err
}

// Gone is true only if the phone lists its processes, and none is the game's.
func (g *Game) Gone(ctx context.Context) bool {
	out, err := g.run(ctx, listProcesses())
	return err == nil && bytes.Contains(out, []byte("NAME")) && len(dumpsys.ParseProcessNames(out, g.pkg)) == 0
}

var listedActivity = regexp.MustCompile(`(?:ResumedActivity[:=]|Hist +#\d+:).*`)

// Open reports whether the game has an activity, on the screen or behind another. known is false if the phone does not say.
func (g *Game) Open(ctx context.Context) (open, known bool) {
	out, _ := g.run(ctx, dumpsysCommand("activity", "activities"))
	listed := listedActivity.FindAll(out, -1)
	return bytes.Contains(bytes.Join(listed, nil), []byte(" "+g.pkg+"/")), len(listed) > 0
}

// Warmth is the temperature of the phone's skin, else of its battery. It is nil if the phone gives neither.
func (g *Game) Warmth(ctx context.Context) (celsius *float64, err error) {
	out, err := g.run(ctx, dumpsysCommand("thermalservice"))
	if skin := dumpsys.ParseThermal(out).SkinC; skin != nil || err != nil {
		return skin, err
	}
	out, err = g.run(ctx, dumpsysCommand("battery"))
	return dumpsys.ParseBattery(out).Celsius, err
}

// Close leaves a game that was launched stopped.
func (g *Game) Close() { g.link.close() }
