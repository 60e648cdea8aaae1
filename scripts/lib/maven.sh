# shellcheck shell=bash
# A build ends before the optimizing compiler or a concurrent collector pays back the cores it takes.
export MAVEN_OPTS=${MAVEN_OPTS:--XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC -Xms512m}
