library weather;

part 'forecast.dart';

String today() {
  return forecast();
}
