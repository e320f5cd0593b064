# bash completion for cartfs. The `candidates` script knows the commands.
# shellcheck shell=bash disable=SC2034 # _init_completion sets all four variables

_cartfs() {
    local cur prev words cword
    _init_completion -n =: || return

    # xargs takes the quotes off without running anything.
    local word typed=()
    for word in "${words[@]:0:cword}"; do
        [[ $word != *[\\\"\']* ]] || word=$(xargs printf %s <<<"$word" 2>/dev/null)
        typed+=("$word")
    done
    cur=${cur#[\"\']}
    cur=${cur//\\/}

    local kind
    {
        read -r kind
        while IFS=$'\t' read -r word _; do
            [[ $word != "${cur#--*=}"* ]] || COMPREPLY+=("$word")
        done
    } < <('@prefix@/share/cartfs/candidates' "${typed[@]}" "$cur")

    case $kind in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    paths)
        compopt -o filenames
        [[ ${COMPREPLY[0]-} != */ ]] || compopt -o nospace
        ;;
    esac
}

complete -F _cartfs cartfs
