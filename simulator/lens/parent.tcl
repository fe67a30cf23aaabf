# Scripts run in a child interpreter, because only a child can be restricted, timed and unwound.

proc start {safe prelude} {
    # Lens's scripts build file names out of results with 8 digits.
    set ::tcl_precision 8
    # Whatever the locale, file names and channels must agree with Python's.
    encoding system utf-8
    interp create {*}[expr {$safe ? "-safe" : ""}] script
    interp alias script ::pdp::python {} python
    interp alias script ::pdp::peek {} peek
    if {$safe} {
        interp expose script fconfigure
        interp alias script clock {} guarded_clock
    }
    interp eval script $prelude
    interp limit script time -granularity 200 -command check_in
    move_limit
}

# Being a proc, this also ends a top-level `return`.
proc in_script {words} {
    interp eval script $words
}

# Tcl keeps its compiled code with a value, and text from Python is a new value every time.
proc in_script_again {text} {
    if {![info exists ::compiled($text)]} {
        if {[array size ::compiled] > 10000} {unset ::compiled}
        set ::compiled($text) [list uplevel #0 $text]
    }
    interp eval script $::compiled($text)
}

proc unwind {} {
    interp cancel -unwind script
}

# Python sees a signal only while it runs, so it gets a turn ten times a second.
proc check_in {} {
    if {[catch poll]} unwind
    move_limit
}

proc move_limit {} {
    set due [expr {[clock milliseconds] + 100}]
    interp limit script time -seconds [expr {$due / 1000}] -milliseconds [expr {$due % 1000}]
}

# A safe child borrows this interpreter's clock, which sources a file named after the locale.
proc guarded_clock {args} {
    foreach option $args value [lrange $args 1 end] {
        if {[string match -l* $option] && ![regexp {^[\w-]*$} $value]} {
            error "\"$value\" is not the name of a locale"
        }
    }
    clock {*}$args
}

proc finish {} {
    interp delete script
    catch {flush stdout}
}
