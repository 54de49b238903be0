package doctor

import (
	"regexp"
	"strings"
)

// only matches any of the patterns at the start of a line, or the phone's complaint in place of a dump.
func only(patterns ...string) *regexp.Regexp {
	const complaints = `Can't find service: \w+|Permission Denial|\*\*\* SERVICE '\w+' DUMP TIMEOUT`
	return regexp.MustCompile(`^\s*(?:` + strings.Join(patterns, "|") + "|" + complaints + `)`)
}

const numbers = `-?\d[-\d.,%\s]*$`

var procFiles = only(
	numbers,
	`cpu\d* [\d ]+$`,
	`(?:MemAvailable|VmRSS|RssAnon|RssFile|VmSwap|Uid):[\d\s]+(?:kB)?$`,
	`\d+ \(.{0,15}\) \w [-\d ]+$`,
	`/(?:top-app|foreground|background)$`,
	`= [\d ]+$`,
	`@ [\d.]+$`,
	`S (?:/proc/\d+/task/\d+/schedstat| )*[\d., ]*$`,
	`cat: /(?:proc|sys)/\S+: (?:No such file or directory|No such process|Permission denied)$`,
)

// kept says, for each read, what frametop reads of a line. Nothing else is saved, nor any read that is not here.
var kept = map[string]*regexp.Regexp{
	"timestats": only(
		`$`,
		`SurfaceFlinger TimeStats:`,
		`layerName ?=.*`,
		`gameMode ?= ?\w+$`,
		`\w+ histogram is as below:`,
		`(?:\d+ms=\d+\s*)+$`,
		`displayConfigStats is as below:`,
		`(?:[\d.]+ ?fps ?= ?\d+ms\s*)+$`,
		`(?:stats(?:Start|End)|uid|display(?:RefreshRate|OnTime)|renderRate|frameRate|averageFPS|totalP2PTime|`+
			`(?:total|missed|clientComposition|dropped|lateAcquire|badDesiredPresent|totalTimeline|janky|(?:sf|app)\w+Janky)Frames)`+
			` ?= ?[-\d.]+(?: fps| ms)?$`,
	),
	"latency": only(`$`, numbers),
	"gfxinfo": only(
		`$`,
		numbers,
		`Uptime: \d+`,
		`\*\* Graphics info for pid \d+ \[[\w.:]+\] \*\*`,
		`(?:Total frames rendered|Janky frames|\d+th percentile): \d+(?:ms)?`,
		`---PROFILEDATA---`,
		`Flags,[\w,]+$`,
		`Profile data in ms`,
		`(?:(?:Draw|Prepare|Process|Execute)\s*)+$`,
	),
	"thermalservice": only(
		`(?:Thermal Status|HAL Ready|IsStatusOverride): \w+`,
		`(?:Cached temperatures|Current temperatures from HAL):`,
		`Temperature(?:Threshold)?\{.*\}`,
		`\{\.type = .*\}`,
	),
	"battery": only(
		`(?:\w+ powered|present|level|scale|Charge counter|voltage|temperature|current now|Battery current ): *-?\w+$`,
		`\(UPDATES STOPPED`,
	),
	"cmd-battery": only(numbers),
	"gpu": only(
		numbers,
		`GPU work information[\w .]*`,
		`gpu_id [\w ]+`,
		`\[errors:\d+\][\d ]+`,
		`Memory snapshot for GPU \d+:`,
		`(?:Global|Proc \d+) total: \d+`,
		`Failed to initialize GPU memory eBPF|GPU memory total usage map is empty`,
	),
	"getprop": only(
		`\[(?:ro\.(?:product\.(?:manufacturer|model)|build\.version\.(?:release|sdk)|soc\.model|board\.platform)|` +
			`sys\.init\.perf_lsm_hooks|persist\.traced_perf\.enable)\].*`,
	),
	"wm":          only(`(?:Physical|Override) size: \w+`),
	"package":     only(`Package \[[\w.]+\]`, `versionCode=\d+`, `versionName=.*`),
	"cmd-package": only(`package:[\w.]+ uid:\d+`),
	"ps":          only(`(?:PID +)?NAME$`, `(?:\d+ +)?[\w.:]+$`),
	"profileable": only(`(?:debuggable|(?:non_)?profileable)$`),
	"exit-info": regexp.MustCompile(`PROCESS EXIT INFO|ApplicationExitInfo #\d+:|\btimestamp=[\d-]+ [\d:.]+|` +
		`\b(?:pid|realUid|reason|status|importance)=\d+`),
	"load":        procFiles,
	"other-files": procFiles,
}
