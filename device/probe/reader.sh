# Reads files with the shell's builtins alone, since each process start takes time from the game. It needs Android's shell, mksh.

# frametop_read prints files as cat would, and then the time. Two kinds of path are special:
#   samples:A:B            prints what frametop_idle has gathered, and has it watch the schedstat files A and B
#   /proc/PID/task/*/stat  prints only the threads that have run, each after its old and its new schedstat.
#                          A kernel that does not count has no such file, or zeros in it. Then it prints every thread, after zeros
frametop_read() {
	local f t s out
	for f; do
		case $f in
		samples:*)
			out+="S $ft_a $ft_b$ft_samples"$'\n'
			f=${f#*:} ft_samples=
			ft_a=${f%:*} ft_b=${f#*:}
			;;
		*\**)
			f=${f%/task/*}
			cd "$f/task" || continue
			f=${f##*/}
			for t in *; do
				s=$(<$t/schedstat)
				nameref old=ft_$t
				[[ $s = "$old" && $t != "$f" && $s = [1-9]* ]] && continue
				out+="= $f ${old:-0 0 0} ${s:-0 0 0}"$'\n'$(<$t/stat)$'\n'
				old=$s
			done
			cd /
			;;
		*)
			s=$(<"$f")
			if [[ -z $s && -e $f ]]; then s="cat: $f: Permission denied"; fi
			out+=${s:-cat: $f: No such file or directory}$'\n'
			;;
		esac
	done 2>/dev/null
	print -r -- "$out@ $EPOCHREALTIME"
}

# frametop_idle samples two threads until the next command, which begins with an empty line.
# It gives up after about 10 s, since a dead Wi-Fi link only falls silent. 142 is the status of a timeout.
frametop_idle() {
	local n=0
	while [[ -n $ft_a ]] && ((n++ < 150)); do
		ft_samples+=",$EPOCHREALTIME $(<"$ft_a") $(<"$ft_b")"
		read -t 0.07
		(($? == 142)) || return 0
	done 2>/dev/null
}
