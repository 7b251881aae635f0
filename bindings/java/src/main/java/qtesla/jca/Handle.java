package qtesla.jca;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.function.LongFunction;

/** Owns a native object, and frees it when this handle is released or garbage collected. */
final class Handle {
    private static final Cleaner CLEANER = Cleaner.create();

    private final long number;
    private final Cleaner.Cleanable cleanable;

    Handle(long number) {
        this.number = number;
        this.cleanable = CLEANER.register(this, () -> Native.release(number));
    }

    /** Makes a native call, and keeps the garbage collector from freeing the object until the call returns. */
    <T> T use(LongFunction<T> call) {
        try {
            return call.apply(number);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    void release() {
        cleanable.clean();
    }
}
