package qtesla.jca;

import java.security.InvalidKeyException;
import java.security.Key;
import java.security.KeyFactorySpi;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.KeySpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;

final class QTeslaKeyFactory extends KeyFactorySpi {
    private final QTeslaParameters set;

    QTeslaKeyFactory(QTeslaParameters set) {
        this.set = set;
    }

    @Override
    protected PublicKey engineGeneratePublic(KeySpec spec) throws InvalidKeySpecException {
        if (!(spec instanceof X509EncodedKeySpec encoded)) {
            throw new InvalidKeySpecException("a public key needs an X509EncodedKeySpec");
        }
        try {
            return QTeslaKey.Public.decode(encoded.getEncoded(), set);
        } catch (InvalidKeyException e) {
            throw new InvalidKeySpecException(e.getMessage(), e);
        }
    }

    @Override
    protected PrivateKey engineGeneratePrivate(KeySpec spec) throws InvalidKeySpecException {
        if (!(spec instanceof PKCS8EncodedKeySpec encoded)) {
            throw new InvalidKeySpecException("a private key needs a PKCS8EncodedKeySpec");
        }
        byte[] der = encoded.getEncoded();
        try {
            return QTeslaKey.Private.decode(der, set);
        } catch (InvalidKeyException e) {
            throw new InvalidKeySpecException(e.getMessage(), e);
        } finally {
            Arrays.fill(der, (byte) 0);
        }
    }

    @Override
    protected <T extends KeySpec> T engineGetKeySpec(Key key, Class<T> type) throws InvalidKeySpecException {
        Class<?> offered = key instanceof PublicKey ? X509EncodedKeySpec.class : PKCS8EncodedKeySpec.class;
        if (!type.isAssignableFrom(offered)) {
            throw new InvalidKeySpecException("this key can be converted only to " + offered.getSimpleName());
        }
        try {
            byte[] der = QTeslaKey.of(key, set).getEncoded();
            KeySpec spec = key instanceof PublicKey ? new X509EncodedKeySpec(der) : new PKCS8EncodedKeySpec(der);
            Arrays.fill(der, (byte) 0);
            return type.cast(spec);
        } catch (InvalidKeyException e) {
            throw new InvalidKeySpecException(e.getMessage(), e);
        }
    }

    @Override
    protected Key engineTranslateKey(Key key) throws InvalidKeyException {
        return QTeslaKey.of(key, set);
    }
}
