package io.cocache.example.demo;

import io.cocache.example.demo.Instance.Reply;
import io.cocache.harness.Await;
import java.io.PrintStream;
import java.util.List;

/** Prints what the instances answer, and throws {@link AssertionError} if that is not what they should. */
final class Narrator {
    private static final List<String> COUNTERS = List.of("hits.local", "hits.remote", "misses", "loads");

    private final PrintStream out;

    Narrator(PrintStream out) {
        this.out = out;
    }

    void step(String title) {
        out.println("\n" + title);
    }

    void say(String remark) {
        out.println("     " + remark);
    }

    /** The very first reply must be the expected one: its status, and then its body if it has one. */
    void expect(Instance instance, String request, String expected) {
        Reply reply = instance.send(request);
        show(instance, request, reply.toString());
        check("The reply", reply.toString(), expected);
    }

    /** Repeats a read until the instance has followed a change that was made elsewhere. */
    void expectSoon(Instance instance, String request, String expected) {
        Reply reply = Await.value(
                instance + " to answer " + request + " with " + expected,
                () -> instance.send(request),
                seen -> seen.toString().equals(expected));
        show(instance, request, reply.toString());
    }

    /** Returns the body of a reply that must be a success, for a token that cannot be foreseen. */
    String obtain(Instance instance, String request) {
        Reply reply = instance.send(request);
        show(instance, request, reply.toString());
        check("The status", reply.status(), 200);
        return reply.body();
    }

    void expectCount(String what, long measured, long expected) {
        say(what + ": " + measured);
        check(what, measured, expected);
    }

    static <T> void check(String what, T found, T expected) {
        if (!found.equals(expected)) {
            throw new AssertionError(what + " should be " + expected + ", but is " + found + ".");
        }
    }

    void show(Instance instance, String request, String reply) {
        out.printf("  %s  %-48s %s%n", instance, shortened(request), shortened(reply));
    }

    private static String shortened(String withTokens) {
        return withTokens.replaceAll("(\\p{XDigit}{8})-[-\\p{XDigit}]{27}", "$1...");
    }

    void counts(Instance a, Instance b) {
        step("Counted by the instances (A + B), from /actuator/cocache");
        out.printf("  %-10s", "");
        COUNTERS.forEach(counter -> out.printf("%14s", counter));
        for (String cache :
                a.send("GET /actuator/cocache").json().required("caches").propertyNames()) {
            out.printf("%n  %-10s", cache);
            COUNTERS.forEach(counter -> out.printf("%14s", a.count(cache, counter) + " + " + b.count(cache, counter)));
        }
        out.println();
    }
}
