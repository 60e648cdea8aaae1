package io.cocache.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cocache.Store;
import io.cocache.harness.Await;
import io.cocache.harness.RedisServer;
import java.lang.ref.WeakReference;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.OverridingClassLoader;

/** What devtools does: the application's classes are loaded afresh, and the libraries' stay. */
class RestartTest {
    public record Note(String text) {}

    @CoCache(keyExpression = "#{text}")
    public interface Notes extends Store<Note, Note> {}

    private final ApplicationContextRunner runner = Declared.caches(Contexts.onRedis(RedisServer.shared()), Notes.class)
            .withPropertyValues("cocache.key-prefix=" + UUID.randomUUID() + ":");

    @Test
    @SuppressWarnings("unchecked")
    void aValueComesBackInTheNewClassAndTheOldLoaderIsLetGo() {
        WeakReference<ClassLoader> old = writeUnderOneLoader();

        ClassLoader restarted = applicationLoader();
        runner.withClassLoader(restarted).run(context -> {
            Object read = context.getBean("Notes", Store.class).get(note(restarted));

            assertThat(read).isEqualTo(note(restarted));
            assertThat(read.getClass().getClassLoader()).isSameAs(restarted);
            Await.until("the old loader is collected", () -> {
                clearSoftReferences();
                return old.get() == null;
            });
        });
    }

    @SuppressWarnings("unchecked")
    private WeakReference<ClassLoader> writeUnderOneLoader() {
        ClassLoader loader = applicationLoader();
        runner.withClassLoader(loader).run(context -> {
            Store<Object, Object> notes = context.getBean("Notes", Store.class);
            notes.put(note(loader), note(loader));
            assertThat(notes.get(note(loader)).getClass().getClassLoader()).isSameAs(loader);
        });
        return new WeakReference<>(loader);
    }

    private static Object note(ClassLoader loader) throws ReflectiveOperationException {
        return loader.loadClass(Note.class.getName())
                .getConstructor(String.class)
                .newInstance("hello");
    }

    private static ClassLoader applicationLoader() {
        return new OverridingClassLoader(RestartTest.class.getClassLoader()) {
            @Override
            protected boolean isEligibleForOverriding(String className) {
                return className.startsWith(RestartTest.class.getName());
            }
        };
    }

    /** Spring's own caches hold classes softly, and the JVM clears those before it refuses an allocation. */
    private static void clearSoftReferences() {
        int moreThanTheHeap = Math.toIntExact(Runtime.getRuntime().maxMemory() / Long.BYTES + 1);
        assertThatThrownBy(() -> assertThat(new long[moreThanTheHeap]).isNotNull())
                .isInstanceOf(OutOfMemoryError.class);
    }
}
