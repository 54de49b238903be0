package sample_test

import (
	"slices"
	"strings"
	"testing"

	"frametop/stats/sample"
)

const javaReport = `FATAL EXCEPTION: OkHttp https://secret.example/login
Process: a.b, PID: 7
java.lang.RuntimeException: login failed for ann@secret.example
secret.example
com.secret.Token: 1234
Caused by: secret.example: refused
    at secret.example (user ann)
    at a.b.Login.send(Login.kt:41)
    at a.b.Login$1.<init>(Unknown Source:2)
    at a.b.Script.run(https://secret.example/a.js:1)
    Suppressed: java.io.IOException: secret
        at c.d.E.f(com.google.android.gms:play-services-base@@18.0.1:3)
        ... 2 more
Caused by: k3: secret
Caused by: java.lang.Error: secret
    at libil2cpp.Spawner::Spawn(int, char const*)(Spawn:44)`

const javaKept = `FATAL EXCEPTION
Process: a.b, PID: 7
java.lang.RuntimeException
    at a.b.Login.send(Login.kt:41)
    at a.b.Login$1.<init>(Unknown Source:2)
    at a.b.Script.run(Unknown Source)
    Suppressed: java.io.IOException
        at c.d.E.f(com.google.android.gms:play-services-base@@18.0.1:3)
        ... 2 more
Caused by: k3
Caused by: java.lang.Error
    at libil2cpp.Spawner::Spawn(int, char const*)(Spawn:44)`

const nativeReport = `ABI: 'arm64'
Cmdline: a.b --token secret
pid: 7, tid: 8, name: ann@secret  >>> a.b <<<
signal 6 (SIGABRT), code -1 (SI_QUEUE), fault addr --------
Abort message: 'no save for
secret.Player
Cause: secret'
Cause: null pointer dereference
backtrace:
      #00 pc 000000000061c0a4  /data/app/a.b-1/lib/arm64/libgame.so (Save::Load()+44) (BuildId: 53a2)
memory near x0:
    b597e4d0 73656372 65740000  secret..`

const nativeKept = `ABI: 'arm64'
pid: 7, tid: 8  >>> a.b <<<
signal 6 (SIGABRT), code -1 (SI_QUEUE), fault addr --------
Cause: null pointer dereference
backtrace:
      #00 pc 000000000061c0a4  /data/app/a.b-1/lib/arm64/libgame.so (Save::Load()+44) (BuildId: 53a2)`

func TestABacktraceKeepsClassesAndFrames(t *testing.T) {
	const start = "FATAL EXCEPTION: main\nProcess: a.b, PID: 7"
	for report, want := range map[string]string{
		javaReport:                  javaKept,
		nativeReport:                nativeKept,
		start + "\nsecret: refused": start,
		"pid: 7, tid: 8, name: UnityMain  >>> a.b <<<": "pid: 7, tid: 8, name: UnityMain  >>> a.b <<<",
		"FATAL EXCEPTION: UnityMain ann@secret":        "FATAL EXCEPTION",
	} {
		if got := strings.Join(sample.WithoutMessages(strings.Split(report, "\n")), "\n"); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func FuzzDroppingMessagesTwiceChangesNothing(f *testing.F) {
	f.Add(javaReport)
	f.Add(nativeReport)
	f.Fuzz(func(t *testing.T, report string) {
		once := sample.WithoutMessages(strings.Split(report, "\n"))
		if twice := sample.WithoutMessages(once); !slices.Equal(once, twice) {
			t.Errorf("%q became %q", once, twice)
		}
	})
}
