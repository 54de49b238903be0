package device

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"frametop/device/dumpsys"
	"frametop/device/internal/retry"
	"frametop/device/life"
	"frametop/stats/sample"
)

const oldestSDK = 28

var errTooOld = errors.New("timestats needs Android 9 or later")

// addressed is a Phone that adb knows by a name, which stands in where the phone has no serial of its own.
type addressed interface{ Address() string }

func describe(phone Phone, run func(Command) ([]byte, error)) (sample.Phone, error) {
	props, err := run(command("getprop"))
	if err != nil {
		return sample.Phone{}, err
	}
	size, err := run(command("wm", "size"))
	about := dumpsys.ParsePhone(props, size)
	if a, has := phone.(addressed); has {
		about.Serial = cmp.Or(about.Serial, a.Address())
	}
	return about, err
}

// askApp returns nil if the phone names no version.
func askApp(ctx context.Context, l *link, pkg string) (*sample.App, error) {
	out, err := l.optional(ctx, dumpsysCommand("package", pkg))
	if app := dumpsys.ParseApp(out, pkg); app.VersionName != nil || app.VersionCode != nil {
		return &app, err
	}
	return nil, err
}

// describer asks what the phone is, which build the game is, and whose its nameless surfaces are, until it knows.
type describer struct {
	phone sample.Phone
	again retry.Backoff
	uids  map[int]*retry.Backoff
	apps  map[string]*retry.Backoff
}

func (d *describer) read(ctx context.Context, l *link, into *sample.Sample, watch sample.Watch) error {
	known := d.phone
	if (known.SDK == 0 || known.Resolution == "") && d.again.Due(l.clock.now(), time.Second) {
		got, err := describe(l.phone, func(cmd Command) ([]byte, error) { return l.optional(ctx, cmd) })
		if got.SDK != 0 || got.Model != "" {
			d.phone = got
		}
		d.phone.Resolution = cmp.Or(got.Resolution, known.Resolution)
		if d.phone != known {
			into.Phone = new(d.phone)
		}
		if err != nil {
			return err
		}
	}
	if pkg := watch.Package; pkg != "" {
		d.apps[pkg] = cmp.Or(d.apps[pkg], &retry.Backoff{})
		if d.apps[pkg].Due(l.clock.now(), 10*time.Second) { // the dump is long, so it is not asked for again soon
			app, err := askApp(ctx, l, pkg)
			if err != nil {
				return err
			}
			if app != nil {
				into.App, d.apps[pkg].Next = app, never
			}
		}
	}
	for _, uid := range watch.UnknownUIDs {
		if d.uids[uid] == nil {
			d.uids[uid] = &retry.Backoff{}
		}
		if !d.uids[uid].Due(l.clock.now(), time.Second) {
			continue
		}
		// Without a user it asks about all, and fails on one that the shell may not see, such as Samsung's Secure Folder.
		out, err := l.optional(ctx, command("cmd", "package", "list", "packages", "-U", "--user", strconv.Itoa(uid/life.UsersApart), "--uid", strconv.Itoa(uid)))
		if err != nil {
			return err
		}
		into.Owners = append(into.Owners, slices.DeleteFunc(dumpsys.ParseOwners(out), func(o sample.Owner) bool { return o.UID != uid })...)
	}
	return nil
}

func checkVersion(p *sample.Phone) error {
	if p != nil && p.SDK > 0 && p.SDK < oldestSDK {
		return fmt.Errorf("the phone runs Android %s: %w", p.Android, errTooOld)
	}
	return nil
}
