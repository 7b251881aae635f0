package qtesla.jca;

import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectStreamException;
import java.io.Serializable;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.util.Arrays;
import java.util.function.ToLongFunction;

/** A key in native memory. It is expanded on first use, and threads can share it. */
abstract sealed class QTeslaKey implements Key {
    private static final long serialVersionUID = 1L;

    final transient Handle handle;
    final QTeslaParameters set;

    private QTeslaKey(Handle handle, QTeslaParameters set) {
        this.handle = handle;
        this.set = set;
    }

    /** Returns {@code key} itself if it is from this provider, and otherwise decodes its encoded form. */
    static QTeslaKey of(Key key, QTeslaParameters set) throws InvalidKeyException {
        if (key instanceof Private secret && secret.isDestroyed()) {
            throw new InvalidKeyException("the key has been destroyed");
        }
        if (key instanceof QTeslaKey ours && ours.set == set) {
            return ours;
        }
        byte[] der = key instanceof PublicKey || key instanceof PrivateKey ? key.getEncoded() : null;
        if (der == null) {
            throw new InvalidKeyException("the key must be a public or private key that supports getEncoded()");
        }
        // The other key may still use this array, so it is not wiped.
        return key instanceof PublicKey ? Public.decode(der, set) : Private.decode(der, set);
    }

    private static Handle decode(ToLongFunction<byte[]> decoder, byte[] der, QTeslaParameters set)
            throws InvalidKeyException {
        Handle handle;
        try {
            handle = new Handle(decoder.applyAsLong(der));
        } catch (RuntimeException e) {
            throw new InvalidKeyException(e.getMessage(), e);
        }
        String found = handle.use(Native::algorithm);
        if (!found.equals(set.set())) {
            handle.release();
            throw new InvalidKeyException(
                    "this is a " + found + " key, but " + set.algorithm() + " needs a " + set.set() + " key");
        }
        return handle;
    }

    @Override
    public String getAlgorithm() {
        return set.algorithm();
    }

    @Override
    public String toString() {
        return getAlgorithm() + (this instanceof PublicKey ? " public key" : " private key");
    }

    Object writeReplace() throws ObjectStreamException {
        return new Serialized(set, this instanceof PublicKey, getEncoded());
    }

    private void readObject(ObjectInputStream in) throws InvalidObjectException {
        throw new InvalidObjectException("a key can be deserialized only from its encoded form");
    }

    private record Serialized(QTeslaParameters set, boolean isPublic, byte[] der) implements Serializable {
        private Object readResolve() throws ObjectStreamException {
            Native.requireLibrary();
            try {
                return isPublic ? Public.decode(der, set) : Private.decode(der, set);
            } catch (InvalidKeyException e) {
                throw new InvalidObjectException(e.getMessage());
            }
        }
    }

    static final class Public extends QTeslaKey implements PublicKey {
        private static final long serialVersionUID = 1L;

        /** A copy on the Java heap, so that unused keys trigger garbage collection, which frees native memory. */
        private final byte[] der;

        Public(Handle handle, QTeslaParameters set) {
            super(handle, set);
            this.der = handle.use(Native::encode);
        }

        static Public decode(byte[] der, QTeslaParameters set) throws InvalidKeyException {
            return new Public(QTeslaKey.decode(Native::decodePublic, der, set), set);
        }

        @Override
        public String getFormat() {
            return "X.509";
        }

        @Override
        public byte[] getEncoded() {
            return der.clone();
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Public key && Arrays.equals(der, key.der);
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(der);
        }
    }

    static final class Private extends QTeslaKey implements PrivateKey {
        private static final long serialVersionUID = 1L;

        final Public publicKey;
        private volatile boolean destroyed;

        Private(Handle handle, QTeslaParameters set) {
            super(handle, set);
            this.publicKey = new Public(new Handle(handle.use(Native::publicKeyOf)), set);
        }

        static Private decode(byte[] der, QTeslaParameters set) throws InvalidKeyException {
            return new Private(QTeslaKey.decode(Native::decodePrivate, der, set), set);
        }

        @Override
        public String getFormat() {
            return "PKCS#8";
        }

        @Override
        public synchronized byte[] getEncoded() {
            if (destroyed) {
                throw new IllegalStateException("the key has been destroyed");
            }
            return handle.use(Native::encode);
        }

        @Override
        public synchronized void destroy() {
            destroyed = true;
            handle.release();
        }

        @Override
        public boolean isDestroyed() {
            return destroyed;
        }

        @Override
        public boolean equals(Object other) {
            if (this == other || !(other instanceof Private key) || destroyed || key.destroyed) {
                return this == other;
            }
            byte[] ours = getEncoded();
            byte[] theirs = key.getEncoded();
            boolean equal = MessageDigest.isEqual(ours, theirs);
            Arrays.fill(ours, (byte) 0);
            Arrays.fill(theirs, (byte) 0);
            return equal;
        }

        @Override
        public int hashCode() {
            return publicKey.hashCode();
        }
    }
}
