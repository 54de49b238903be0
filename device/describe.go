package device

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"frametop/device/dumpsys"
	"frametop/device/internal/retry"
	"frametop/device/life"
	"frametop/device/link"
	"frametop/stats/sample"
)

// describer asks what the phone is, which build the game is, and which apps own the surfaces that name none.
// It repeats each question, ever less often, until it has the answer.
type describer struct {
	phone      sample.Phone
	phoneRetry retry.Backoff
	appRetry   map[string]*retry.Backoff // by package
	ownerRetry map[int]*retry.Backoff    // by uid
}

func newDescriber() describer {
	return describer{appRetry: map[string]*retry.Backoff{}, ownerRetry: map[int]*retry.Backoff{}}
}

func (d *describer) read(ctx context.Context, conn *link.Conn, into *sample.Sample, watch sample.Watch) error {
	if err := d.readPhone(ctx, conn, into); err != nil {
		return err
	}
	if watch.Package != "" {
		if err := d.readApp(ctx, conn, into, watch.Package); err != nil {
			return err
		}
	}
	for _, uid := range watch.UnknownUIDs {
		if err := d.readOwner(ctx, conn, into, uid); err != nil {
			return err
		}
	}
	return nil
}

func (d *describer) readPhone(ctx context.Context, conn *link.Conn, into *sample.Sample) error {
	before := d.phone
	if before.SDK != 0 && before.Resolution != "" {
		return nil
	}
	if !d.phoneRetry.Due(conn.Now(), time.Second) {
		return nil
	}
	got, err := link.Describe(conn.Phone(), func(cmd link.Command) ([]byte, error) { return conn.RunOptional(ctx, cmd) })
	if got.SDK != 0 || got.Model != "" {
		d.phone = got
	}
	d.phone.Resolution = cmp.Or(got.Resolution, before.Resolution)
	if d.phone != before {
		into.Phone = new(d.phone)
	}
	return err
}

func (d *describer) readApp(ctx context.Context, conn *link.Conn, into *sample.Sample, pkg string) error {
	const firstWait = 10 * time.Second // The dump is long, so it is not asked for again soon.
	if d.appRetry[pkg] == nil {
		d.appRetry[pkg] = &retry.Backoff{}
	}
	if !d.appRetry[pkg].Due(conn.Now(), firstWait) {
		return nil
	}
	out, err := conn.RunOptional(ctx, link.Dumpsys("package", pkg))
	if err != nil {
		return err
	}
	app := dumpsys.ParseApp(out, pkg)
	if app.VersionName != nil || app.VersionCode != nil {
		into.App = &app
		d.appRetry[pkg].Next = link.Never
	}
	return nil
}

func (d *describer) readOwner(ctx context.Context, conn *link.Conn, into *sample.Sample, uid int) error {
	if d.ownerRetry[uid] == nil {
		d.ownerRetry[uid] = &retry.Backoff{}
	}
	if !d.ownerRetry[uid].Due(conn.Now(), time.Second) {
		return nil
	}
	// Without --user, cmd asks about all users, and fails on one that the shell may not see, such as Samsung's Secure Folder.
	user := strconv.Itoa(uid / life.UIDsPerUser)
	cmd := link.NewCommand("cmd", "package", "list", "packages", "-U", "--user", user, "--uid", strconv.Itoa(uid))
	out, err := conn.RunOptional(ctx, cmd)
	if err != nil {
		return err
	}
	for _, owner := range dumpsys.ParseOwners(out) {
		if owner.UID == uid {
			into.Owners = append(into.Owners, owner)
		}
	}
	return nil
}
