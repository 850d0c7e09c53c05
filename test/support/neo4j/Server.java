// A real Neo4j on loopback, until stdin ends:  java Server.java FOLDER PORT PASSWORD
// Each line on stdin empties it. It prints "ready" after starting, and after emptying.
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.neo4j.configuration.GraphDatabaseSettings;
import org.neo4j.configuration.connectors.BoltConnector;
import org.neo4j.configuration.helpers.SocketAddress;
import org.neo4j.dbms.api.DatabaseManagementServiceBuilder;

public class Server {
  public static void main(String[] args) throws Exception {
    var folder = Path.of(args[0]);
    var isNew = !Files.exists(folder.resolve("data"));
    var service = new DatabaseManagementServiceBuilder(folder)
        .setConfig(BoltConnector.enabled, true)
        .setConfig(BoltConnector.listen_address, new SocketAddress("127.0.0.1", Integer.parseInt(args[1])))
        .setConfig(GraphDatabaseSettings.auth_enabled, true)
        // Else a test of a wrong password locks the right one out for a while.
        .setConfig(GraphDatabaseSettings.auth_max_failed_attempts, 0)
        .setConfig(GraphDatabaseSettings.udc_enabled, false)
        .setConfig(GraphDatabaseSettings.preallocate_logical_logs, false)
        .build();
    if (isNew) {
      service.database("system").executeTransactionally(
          "ALTER USER neo4j SET PASSWORD $password CHANGE NOT REQUIRED", Map.of("password", args[2]));
    }
    var input = new BufferedReader(new InputStreamReader(System.in));
    for (System.out.println("ready"); input.readLine() != null; System.out.println("ready")) {
      service.database("neo4j").executeTransactionally("MATCH (n) DETACH DELETE n");
    }
    service.shutdown();
  }
}
