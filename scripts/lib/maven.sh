# shellcheck shell=bash
# A build ends before the optimizing compiler or a concurrent collector pays back the cores it takes.
export MAVEN_OPTS=${MAVEN_OPTS:--XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC -Xms512m}

# Compiles a module of the project in $root, with those it needs, and prints its run-time class path.
class_path_of() {
  echo "Building $1." >&2
  (cd "$root" && mvn --batch-mode --quiet -Dquick --projects "$1" --also-make compile dependency:build-classpath \
    -DincludeScope=runtime -Dmdep.outputFile=target/class-path >&2) || return
  echo "$root/$1/target/classes:$(<"$root/$1/target/class-path")"
}

# The same for a module's tests.
test_class_path_of() {
  echo "Building $1." >&2
  (cd "$root" && mvn --batch-mode --quiet -Dquick --projects "$1" --also-make test-compile dependency:build-classpath \
    -Dmdep.outputFile=target/test-class-path >&2) || return
  echo "$root/$1/target/test-classes:$root/$1/target/classes:$(<"$root/$1/target/test-class-path")"
}
