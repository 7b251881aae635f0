package qtesla.jca;

import java.security.AlgorithmParameters;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.InvalidParameterException;
import java.security.Key;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SignatureException;
import java.security.SignatureSpi;
import java.security.spec.AlgorithmParameterSpec;

final class QTeslaSignature extends SignatureSpi {
    private final QTeslaParameters set;
    private QTeslaKey key;
    /** The hash state of the message so far. The object is reused for the next message. */
    private Handle message;
    private boolean isMessageEmpty;

    QTeslaSignature(QTeslaParameters set) {
        this.set = set;
    }

    @Override
    protected void engineInitSign(PrivateKey privateKey) throws InvalidKeyException {
        start(privateKey);
    }

    @Override
    protected void engineInitVerify(PublicKey publicKey) throws InvalidKeyException {
        start(publicKey);
    }

    private void start(Key given) throws InvalidKeyException {
        // If this method fails, the previous key must not stay in use.
        key = null;
        QTeslaKey ours = QTeslaKey.of(given, set);
        if (message != null && !isMessageEmpty) {
            message.release();
            message = null;
        }
        if (message == null) {
            QTeslaKey publicKey = ours instanceof QTeslaKey.Private secret ? secret.publicKey : ours;
            message = new Handle(publicKey.handle.use(Native::newMessage));
            isMessageEmpty = true;
        }
        key = ours;
    }

    @Override
    protected void engineUpdate(byte b) throws SignatureException {
        engineUpdate(new byte[] {b}, 0, 1);
    }

    @Override
    protected void engineUpdate(byte[] bytes, int offset, int length) throws SignatureException {
        isMessageEmpty = false;
        call((keyNumber, messageNumber) -> {
            Native.update(messageNumber, bytes, offset, length);
            return null;
        });
    }

    @Override
    protected byte[] engineSign() throws SignatureException {
        byte[] signature = call(Native::sign);
        isMessageEmpty = true;
        return signature;
    }

    @Override
    protected boolean engineVerify(byte[] signature) throws SignatureException {
        byte[] bytes = signature == null ? new byte[0] : signature;
        boolean valid = call((keyNumber, messageNumber) -> Native.verify(keyNumber, messageNumber, bytes));
        isMessageEmpty = true;
        return valid;
    }

    private interface NativeCall<T> {
        T with(long key, long message);
    }

    private <T> T call(NativeCall<T> call) throws SignatureException {
        if (key == null) {
            throw new SignatureException("the last initSign or initVerify failed; call it again with a valid key");
        }
        try {
            return key.handle.use(keyNumber -> message.use(messageNumber -> call.with(keyNumber, messageNumber)));
        } catch (RuntimeException e) {
            throw new SignatureException(e.getMessage(), e);
        }
    }

    @Override
    protected void engineSetParameter(AlgorithmParameterSpec parameters) throws InvalidAlgorithmParameterException {
        if (parameters != null && parameters != set) {
            throw new InvalidAlgorithmParameterException(set.algorithm() + " accepts only QTeslaParameters." + set);
        }
    }

    @Override
    protected AlgorithmParameters engineGetParameters() {
        return null;
    }

    @Override
    @Deprecated
    protected void engineSetParameter(String name, Object value) {
        throw new InvalidParameterException("qTESLA has no parameter " + name);
    }

    @Override
    @Deprecated
    protected Object engineGetParameter(String name) {
        throw new InvalidParameterException("qTESLA has no parameter " + name);
    }
}
