# fish completion for cartfs. The `candidates` script knows the commands.

function __cartfs_complete
    set -l current (commandline -ct)
    set -l plain (string unescape -- "$current")
    set -l lines ('@prefix@/share/cartfs/candidates' (commandline -opc) "$plain")
    set -l option (string match -r -- '^--[^=]*=' "$current")
    set -l value (string replace -r -- '^--[^=]*=' '' "$current")
    switch "$lines[1]"
        case files
            set lines (__fish_complete_path "$value")
        case folders
            set lines (__fish_complete_directories "$value")
        case '*'
            set -e lines[1]
    end
    string join \n -- "$option"$lines
end

complete -c cartfs -f -a '(__cartfs_complete)'
