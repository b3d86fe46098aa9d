package dev.weir.formats.protobuf;

import static com.google.common.base.Preconditions.checkArgument;

import dev.weir.formats.protobuf.ProtoFile.Declaration;
import dev.weir.formats.protobuf.ProtoFile.Message;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** Selects the message type of a schema that a topic's messages have. */
final class MessageSelector {
  private MessageSelector() {}

  /** Returns the full name of the message at an index path of a registry's framing. */
  static String selectByIndexes(ProtoFile file, List<Integer> indexes) {
    List<Message> candidates = file.messages();
    String name = "";
    for (int index : indexes) {
      List<Message> declared = listDeclared(candidates);
      checkArgument(
          index >= 0 && index < declared.size(),
          "the schema has no message at indexes %s",
          indexes);
      name = declared.get(index).name();
      candidates = declared.get(index).nested();
    }
    return name;
  }

  /** Returns the full name that is {@code messageName}, or else the only one that ends with it. */
  static String selectByName(ProtoFile file, Set<String> fullNames, String messageName) {
    String name = messageName.startsWith(".") ? messageName.substring(1) : messageName;
    if (fullNames.contains(name)) {
      return name;
    }
    List<String> topLevelNames = listNames(file.messages());
    List<String> matches = filterBySuffix(topLevelNames, name);
    if (matches.isEmpty()) {
      matches = filterBySuffix(fullNames, name);
    }
    checkArgument(
        !matches.isEmpty(),
        "messageName %s is not in the schema; its messages: %s",
        name,
        topLevelNames);
    checkArgument(matches.size() == 1, "messageName %s is ambiguous: %s", name, matches);
    return matches.getFirst();
  }

  /** Returns the only top-level message that is not the type of another's field. */
  static String selectRoot(ProtoFile file) {
    List<Message> declared = listDeclared(file.messages());
    checkArgument(!declared.isEmpty(), "it declares no message");
    List<Message> roots =
        declared.stream()
            .filter(candidate ->
                declared.stream()
                    .noneMatch(other ->
                        !other.name().equals(candidate.name())
                            && usesType(other, candidate.name())))
            .toList();
    checkArgument(
        roots.size() == 1,
        "set messageName to one of the schema's messages: %s",
        listNames(declared));
    return roots.getFirst().name();
  }

  private static boolean usesType(Message message, String fullName) {
    return message.fields().stream()
            .map(Declaration::typeName)
            .anyMatch(type -> ("." + fullName).endsWith(type.startsWith(".") ? type : "." + type))
        || message.nested().stream().anyMatch(nested -> usesType(nested, fullName));
  }

  private static List<String> filterBySuffix(Collection<String> fullNames, String name) {
    return fullNames.stream().filter(fullName -> fullName.endsWith("." + name)).sorted().toList();
  }

  private static List<Message> listDeclared(List<Message> messages) {
    return messages.stream().filter(message -> !message.isSynthetic()).toList();
  }

  private static List<String> listNames(List<Message> messages) {
    return messages.stream().map(Message::name).toList();
  }
}
