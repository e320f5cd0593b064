#compdef cartfs
# zsh completion for cartfs. The `candidates` script knows the commands.

local -a lines found expl
lines=(${(f)"$('@prefix@/share/cartfs/candidates' "${(@Q)words[1,CURRENT-1]}" "${(Q)PREFIX}")"})
found=(${lines[2,-1]})
compset -P 1 '--*='

case $lines[1] in
files) _files ;;
folders) _files -/ ;;
words)
    found=(${found/$'\t'/:})
    _describe cartfs found
    ;;
paths)
    local before=$compstate[nmatches]
    _description paths expl 'path in the image'
    compadd "$expl[@]" -S '' -- ${(M)found:#*/}
    compadd "$expl[@]" -- ${found:#*/}
    ((compstate[nmatches] > before))
    ;;
esac
